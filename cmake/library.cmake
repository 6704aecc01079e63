# libcapsdump, shared and static. Either shows its host the names of capsdump.h and no others.
set(public_headers $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

add_library(capsdump_shared SHARED $<TARGET_OBJECTS:capsdump_core>)
target_link_libraries(capsdump_shared PRIVATE capsdump_core)
target_include_directories(capsdump_shared INTERFACE ${public_headers})
set_target_properties(capsdump_shared PROPERTIES OUTPUT_NAME capsdump EXPORT_NAME capsdump)
if(NOT SKBUILD)
  set_target_properties(capsdump_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
endif()
if(WIN32)
  set_target_properties(capsdump_shared PROPERTIES PREFIX "")
  file(READ include/capsdump.h header)
  string(REGEX MATCHALL "CAPSDUMP_API [^(;]*capsdump_[a-z_]+\\(" exports "${header}")
  list(TRANSFORM exports REPLACE ".*[ *](capsdump_[a-z_]+)\\($" "\\1\n")
  file(WRITE ${PROJECT_BINARY_DIR}/capsdump.def "EXPORTS\n" ${exports})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/capsdump.h)
  target_sources(capsdump_shared PRIVATE ${PROJECT_BINARY_DIR}/capsdump.def)
elseif(NOT APPLE)
  # It is never unloaded, because a thread of its own may still be waiting for a worker to end.
  target_link_options(capsdump_shared PRIVATE LINKER:-z,nodelete
                      LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/capsdump.map)
endif()
target_link_options(capsdump_shared PRIVATE ${drop_unused_code})

# The static library is one object, linked in advance so that its inner names can be made local.
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT CMAKE_CROSSCOMPILING AND NOT SKBUILD)
  add_executable(capsdump_object $<TARGET_OBJECTS:capsdump_core>)
  target_link_libraries(capsdump_object PRIVATE capsdump_core)
  target_link_options(capsdump_object PRIVATE -r -nostdlib -no-pie -fno-sanitize=all)
  set_target_properties(capsdump_object PROPERTIES SUFFIX .o)
  set(local_object ${PROJECT_BINARY_DIR}/capsdump.o)
  add_custom_command(OUTPUT ${local_object} DEPENDS capsdump_object VERBATIM
                     COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=capsdump_* $<TARGET_FILE:capsdump_object> ${local_object})
  add_library(capsdump_static STATIC ${local_object})
  target_include_directories(capsdump_static INTERFACE ${public_headers})
  target_link_libraries(capsdump_static INTERFACE pthread ${CMAKE_DL_LIBS})
  set_target_properties(capsdump_static PROPERTIES OUTPUT_NAME capsdump EXPORT_NAME static LINKER_LANGUAGE C)
endif()

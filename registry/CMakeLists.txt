# Only a build from another registry, and the tests, need the generator and so libxml2.
if(NOT CMAKE_CROSSCOMPILING)
  find_package(LibXml2 QUIET)
endif()
if(LibXml2_FOUND)
  file(GLOB generator_sources CONFIGURE_DEPENDS generator/*.c)
  add_executable(capsdump-generate ${generator_sources})
  target_link_libraries(capsdump-generate PRIVATE capsdump_base LibXml2::LibXml2)
  target_compile_definitions(capsdump-generate PRIVATE _GNU_SOURCE)
elseif(CAPSDUMP_VK_XML)
  message(FATAL_ERROR "CAPSDUMP_VK_XML needs libxml2 and a native build")
endif()

set(generated ${CMAKE_CURRENT_SOURCE_DIR}/generated)
set(generated_files vulkan_types.h indexes.h tables.c queries.c video_codecs.c)
if(CAPSDUMP_VK_XML)
  set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
endif()
list(TRANSFORM generated_files PREPEND ${generated}/)
if(CAPSDUMP_VK_XML)
  add_custom_command(OUTPUT ${generated_files} DEPENDS capsdump-generate ${CAPSDUMP_VK_XML} VERBATIM
                     COMMAND capsdump-generate ${CAPSDUMP_VK_XML} ${generated})
endif()

set(layout_script ${PROJECT_SOURCE_DIR}/cmake/layout_check.cmake)
set(layout_check ${CMAKE_CURRENT_BINARY_DIR}/layout_check.c)
add_custom_command(
  OUTPUT ${layout_check} VERBATIM
  DEPENDS ${generated}/vulkan_types.h ${headers}/vulkan/vulkan_core.h ${layout_script}
  COMMAND ${CMAKE_COMMAND} -DOURS=${generated}/vulkan_types.h -DTHEIRS=${headers}
          -DOUTPUT=${layout_check} -P ${layout_script})

add_library(capsdump_registry STATIC registry.c ${generated_files} ${layout_check})
target_include_directories(capsdump_registry PUBLIC .)
target_link_libraries(capsdump_registry PUBLIC capsdump_base)
use_standard_c(capsdump_registry)
set_property(SOURCE ${layout_check} PROPERTY COMPILE_OPTIONS -Wno-pedantic)
target_include_directories(capsdump_registry SYSTEM PUBLIC ${generated})

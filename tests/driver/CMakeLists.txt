# The driver and the layer stand for other people's code: they take none of the project's flags, so no
# sanitizer, and any program can load them.
set_directory_properties(PROPERTIES COMPILE_OPTIONS "" LINK_OPTIONS "" COMPILE_DEFINITIONS "" INCLUDE_DIRECTORIES "")
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
add_compile_options(-O1 -Wall -Wextra $<$<BOOL:${CAPSDUMP_WERROR}>:-Werror>)
add_compile_definitions(_GNU_SOURCE)

set(khronos ${PROJECT_SOURCE_DIR}/.deps/khronos)
if(NOT EXISTS ${khronos})
    message(FATAL_ERROR "The test driver needs Khronos's newest headers: run scripts/setup test")
endif()
include_directories(SYSTEM ${khronos}/include)

find_package(Python3 REQUIRED)
add_custom_command(
    OUTPUT tables.c
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/generate.py
            ${khronos}/share/vulkan/registry/vk.xml tables.c
    DEPENDS generate.py ../support/registry.py ${khronos}/share/vulkan/registry/vk.xml)

file(GLOB driver_sources CONFIGURE_DEPENDS *.c)
list(FILTER driver_sources EXCLUDE REGEX "/layer\\.c$")
if(WIN32)
    list(FILTER driver_sources EXCLUDE REGEX "/compute")
endif()
add_library(test_driver MODULE ${driver_sources} tables.c)
target_include_directories(test_driver PRIVATE .)
target_link_libraries(test_driver PRIVATE ${CMAKE_DL_LIBS})

set(yyjson ${PROJECT_SOURCE_DIR}/.deps/yyjson/src)
if(EXISTS ${yyjson})
    target_sources(test_driver PRIVATE ${yyjson}/yyjson.c)
    target_include_directories(test_driver SYSTEM PRIVATE ${yyjson})
    target_compile_definitions(test_driver PRIVATE YYJSON_DISABLE_WRITER YYJSON_DISABLE_UTILS
                                                   YYJSON_DISABLE_NON_STANDARD YYJSON_DISABLE_FAST_FP_CONV)
    target_link_options(test_driver PRIVATE -Wl,-Bsymbolic)
else()
    target_link_libraries(test_driver PRIVATE yyjson)
endif()

if(WIN32)
    target_sources(test_driver PRIVATE windows/misbehave.c windows/exports.def)
    set_source_files_properties(misbehave.c PROPERTIES HEADER_FILE_ONLY ON)
    target_include_directories(test_driver PRIVATE windows)
    target_compile_options(test_driver PRIVATE -include posix.h)
    return()
endif()

add_library(test_layer MODULE layer.c misbehave.c)

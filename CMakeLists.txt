cmake_minimum_required(VERSION 3.24)
project(capsdump VERSION 0.2.0 DESCRIPTION "Vulkan device capability inspector" LANGUAGES C)

option(CAPSDUMP_TESTS "Build the tests and the test driver" OFF)
option(CAPSDUMP_WERROR "Treat warnings as errors" OFF)
set(CAPSDUMP_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")
set(CAPSDUMP_VK_XML "" CACHE FILEPATH "Generate from this vk.xml in place of the pinned registry")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(CAPSDUMP_SANITIZE)
  add_compile_options(-g -fsanitize=${CAPSDUMP_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${CAPSDUMP_SANITIZE})
endif()

include(GNUInstallDirs)
include(cmake/dependencies.cmake)
include(cmake/embed.cmake)

add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -ffunction-sections
                    -ffile-prefix-map=${PROJECT_SOURCE_DIR}/= $<$<BOOL:${CAPSDUMP_WERROR}>:-Werror>)

# All above src/os/ is ISO C: the C library shows it nothing more, and the compiler's extensions are errors.
function(use_standard_c target)
  set_target_properties(${target} PROPERTIES C_EXTENSIONS OFF)
  target_compile_options(${target} PRIVATE -pedantic-errors -Wno-overlength-strings
                                           -Werror=implicit-function-declaration)
endfunction()

set(drop_unused_code LINKER:$<IF:$<PLATFORM_ID:Darwin>,-dead_strip,--gc-sections>)

add_subdirectory(src/os)

file(GLOB base_sources CONFIGURE_DEPENDS src/base/*.c)
add_library(capsdump_base STATIC ${base_sources})
target_link_libraries(capsdump_base PUBLIC capsdump_os yyjson::yyjson)
use_standard_c(capsdump_base)

add_subdirectory(registry)

# The whole library with its inner names still in sight, for the program and for unit tests.
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/model/*.c src/formats/*.c src/worker/*.c src/capture/*.c
     src/query/*.c src/fleet/*.c src/api/*.c output/*.c)
list(FILTER core_sources EXCLUDE REGEX "/capture/host/[a-z]+/")
string(TOLOWER ${CMAKE_SYSTEM_NAME} system)
string(REPLACE darwin macos system ${system})
file(GLOB host_sources CONFIGURE_DEPENDS src/capture/host/${system}/*.c)
add_library(capsdump_core STATIC ${host_sources} ${core_sources})
target_include_directories(capsdump_core PUBLIC include output)
target_compile_definitions(capsdump_core PUBLIC CAPSDUMP_VERSION="${PROJECT_VERSION}")
target_link_libraries(capsdump_core PUBLIC capsdump_registry)
use_standard_c(capsdump_core)
file(RELATIVE_PATH library_to_program ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_BINDIR})
set_property(SOURCE src/api/worker_program.c PROPERTY COMPILE_DEFINITIONS
             CAPSDUMP_LIBRARY_TO_PROGRAM="${library_to_program}" CAPSDUMP_PROGRAM_FOLDER="${CMAKE_INSTALL_FULL_BINDIR}")
file(GLOB page_files CONFIGURE_DEPENDS output/pages/*)
embed_files(capsdump_core ${page_files})
include(cmake/shaders.cmake)
include(cmake/archives.cmake)

file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.c)
add_executable(capsdump ${cli_sources})
target_link_libraries(capsdump PRIVATE capsdump_core)
target_link_options(capsdump PRIVATE ${drop_unused_code})
use_standard_c(capsdump)
if(WIN32)
  target_link_options(capsdump PRIVATE LINKER:--stack,8388608)
endif()
file(GLOB help_files CONFIGURE_DEPENDS src/cli/help/*.txt)
embed_files(capsdump ${help_files})

include(cmake/library.cmake)
include(cmake/install.cmake)
if(NOT CMAKE_CROSSCOMPILING)
  add_subdirectory(benchmark)
endif()

if(CAPSDUMP_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

cmake_minimum_required(VERSION 3.24)
project(capsdump VERSION 0.1.0 DESCRIPTION "Vulkan device capability inspector" LANGUAGES C)

option(CAPSDUMP_TESTS "Build the tests and the test driver" OFF)
option(CAPSDUMP_WERROR "Treat warnings as errors" OFF)
option(CAPSDUMP_SANITIZE "Build with ASan and UBSan" OFF)
set(CAPSDUMP_VK_XML "" CACHE FILEPATH "Generate from this vk.xml in place of the pinned registry")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(CAPSDUMP_SANITIZE)
  add_compile_options(-g -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

include(cmake/dependencies.cmake)
include(cmake/embed.cmake)

add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64)
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -ffunction-sections
                    -ffile-prefix-map=${PROJECT_SOURCE_DIR}/= $<$<BOOL:${CAPSDUMP_WERROR}>:-Werror>)

file(GLOB base_sources CONFIGURE_DEPENDS src/base/*.c)
add_library(capsdump_base STATIC ${base_sources})
target_include_directories(capsdump_base PUBLIC src)
target_link_libraries(capsdump_base PUBLIC yyjson::yyjson)

add_subdirectory(registry)

# All but the command line, so that unit tests can link it.
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS
     src/model/*.c src/formats/*.c src/worker/*.c src/capture/*.c src/query/*.c src/fleet/*.c output/*.c)
add_library(capsdump_core STATIC ${core_sources})
target_include_directories(capsdump_core PUBLIC output)
target_compile_definitions(capsdump_core PUBLIC CAPSDUMP_VERSION="${PROJECT_VERSION}")
target_link_libraries(capsdump_core PUBLIC capsdump_registry Threads::Threads ${CMAKE_DL_LIBS})
file(GLOB page_files CONFIGURE_DEPENDS output/pages/*)
embed_files(capsdump_core ${page_files})
include(cmake/shaders.cmake)

file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.c)
add_executable(capsdump ${cli_sources})
target_link_libraries(capsdump PRIVATE capsdump_core)
target_link_options(capsdump PRIVATE LINKER:--gc-sections)
embed_files(capsdump ${PROJECT_SOURCE_DIR}/src/cli/usage.txt)

add_subdirectory(benchmark)
include(cmake/install.cmake)

if(CAPSDUMP_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

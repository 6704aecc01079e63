find_package(Threads REQUIRED)

# Headers alone: the loader is opened at run time, and xxHash and uthash are compiled in.
foreach(header vulkan/vulkan_core.h xxhash.h uthash.h)
  string(MAKE_C_IDENTIFIER "FOLDER_OF_${header}" folder)
  find_path(${folder} ${header} NO_CMAKE_FIND_ROOT_PATH)
  if(NOT ${folder})
    message(FATAL_ERROR "${header} is missing; scripts/setup installs it")
  endif()
  include_directories(SYSTEM ${${folder}})
endforeach()

# The system's yyjson if it has one, else the source that scripts/setup fetched, else its maker's.
include(FetchContent)
find_package(yyjson 0.10 QUIET)
if(NOT yyjson_FOUND)
  if(EXISTS ${PROJECT_SOURCE_DIR}/.deps/yyjson AND NOT FETCHCONTENT_SOURCE_DIR_YYJSON)
    set(FETCHCONTENT_SOURCE_DIR_YYJSON ${PROJECT_SOURCE_DIR}/.deps/yyjson)
  endif()
  # SOURCE_SUBDIR keeps its CMake project, and so its install rules, out of this one.
  FetchContent_Declare(yyjson GIT_REPOSITORY https://github.com/ibireme/yyjson.git GIT_TAG 0.10.0
                       GIT_SHALLOW ON SOURCE_SUBDIR src)
  FetchContent_MakeAvailable(yyjson)
  add_library(yyjson STATIC ${yyjson_SOURCE_DIR}/src/yyjson.c)
  target_include_directories(yyjson SYSTEM PUBLIC ${yyjson_SOURCE_DIR}/src)
  target_compile_options(yyjson PRIVATE -ffunction-sections)
  add_library(yyjson::yyjson ALIAS yyjson)
endif()

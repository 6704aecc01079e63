# A project of its own, since all of capsdump must be compiled with libFuzzer's coverage. See scripts/fuzz.
cmake_minimum_required(VERSION 3.24)
project(capsdump_fuzz LANGUAGES C)

add_compile_options(-O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
add_link_options(-fsanitize=address,undefined)
add_subdirectory(../.. capsdump EXCLUDE_FROM_ALL)

file(GLOB targets CONFIGURE_DEPENDS *.c)
foreach(source IN LISTS targets)
  get_filename_component(name ${source} NAME_WE)
  add_executable(fuzz_${name} ${source})
  target_compile_definitions(fuzz_${name} PRIVATE _GNU_SOURCE)
  target_link_libraries(fuzz_${name} PRIVATE capsdump_core)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endforeach()

# yyjson's makers fuzz it. Instrumented, it takes minutes to compile and draws the fuzzer away from capsdump.
if(TARGET yyjson)
  target_compile_options(yyjson PRIVATE -fno-sanitize=all)
endif()

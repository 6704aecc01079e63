if(WIN32)
    add_subdirectory(driver)
    add_executable(windows_host windows/host.c)
    target_link_libraries(windows_host PRIVATE capsdump_shared)
    return()
endif()

add_compile_definitions(_GNU_SOURCE)
find_package(cmocka REQUIRED)

file(GLOB unit_tests CONFIGURE_DEPENDS unit/test_*.c)
foreach(source IN LISTS unit_tests)
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE capsdump_core ${CMOCKA_LIBRARIES})
    add_test(NAME ${name} COMMAND ${name})
endforeach()

# scripts/fuzz links and runs these. Here they are only kept compiling.
file(GLOB fuzz_targets CONFIGURE_DEPENDS fuzz/*.c)
add_library(fuzz_targets OBJECT ${fuzz_targets})
target_link_libraries(fuzz_targets PRIVATE capsdump_core)

add_subdirectory(driver)

add_executable(busy_host library/busy_host.c)
target_link_libraries(busy_host PRIVATE capsdump_shared Threads::Threads)

# It compiles only against an installed copy in a test. Here it is kept in the linter's sight.
add_library(example OBJECT ../examples/choose_gpu.c)
target_link_libraries(example PRIVATE capsdump_shared)

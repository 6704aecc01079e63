find_package(cmocka REQUIRED)

file(GLOB unit_tests CONFIGURE_DEPENDS unit/test_*.c)
foreach(source IN LISTS unit_tests)
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE capsdump_core ${CMOCKA_LIBRARIES})
    add_test(NAME ${name} COMMAND ${name})
endforeach()

add_subdirectory(driver)

add_compile_definitions(_GNU_SOURCE)
add_executable(measure EXCLUDE_FROM_ALL measure.c)
add_executable(floor EXCLUDE_FROM_ALL floor.c)
target_link_libraries(floor PRIVATE vulkan)

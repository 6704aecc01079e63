cmake_minimum_required(VERSION 3.16)
project(choose_gpu C)

find_package(capsdump 0.2 REQUIRED)
add_executable(choose_gpu choose_gpu.c)
# Or capsdump::static.
target_link_libraries(choose_gpu PRIVATE capsdump::capsdump)

# macOS on Apple's processors.
set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_SYSTEM_PROCESSOR arm64)
set(CMAKE_INSTALL_NAME_TOOL true)
set(zig_target aarch64-macos)
include(${CMAKE_CURRENT_LIST_DIR}/zig.cmake)
# Every Mac has libiconv, but zig has no stub to link it by.
link_directories(${CMAKE_CURRENT_LIST_DIR}/macos)

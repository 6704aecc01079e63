// What the generated declarations stand on. Include "vulkan_types.h", not this.
#pragma once

#include <stdint.h>
#include <vulkan/vk_platform.h>

#define VK_DEFINE_HANDLE(name) typedef struct name##_T *name
#if UINTPTR_MAX == UINT64_MAX
#define VK_DEFINE_NON_DISPATCHABLE_HANDLE(name) VK_DEFINE_HANDLE(name)
#else
#define VK_DEFINE_NON_DISPATCHABLE_HANDLE(name) typedef uint64_t name
#endif
#define VK_NULL_HANDLE 0

#define API_VERSION(major, minor, patch)                                                                     \
    ((uint32_t)(major) << 22 | (uint32_t)(minor) << 12 | (uint32_t)(patch))
#define API_MAJOR(version) ((uint32_t)(version) >> 22 & 0x7FU)
#define API_MINOR(version) ((uint32_t)(version) >> 12 & 0x3FFU)
#define API_PATCH(version) (0xFFFU & (uint32_t)(version))

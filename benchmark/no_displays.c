// A stand-in for libvulkan.so.1 that says that there are no displays, and leaves all else to the loader that
// REAL_LOADER names. vulkaninfo 1.4.341 crashes while it lists displays, so its --show-all needs this to be
// timed. capsdump is timed without it.
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan_core.h>

static VkResult list_nothing(VkPhysicalDevice device, uint32_t *count, void *items)
{
    (void)device;
    (void)items;
    *count = 0;
    return VK_SUCCESS;
}

__attribute__((visibility("default"))) PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance,
                                                                                const char *pName)
{
    static PFN_vkGetInstanceProcAddr real;
    if (!real)
        *(void **)&real = dlsym(dlopen(getenv("REAL_LOADER"), RTLD_NOW), "vkGetInstanceProcAddr");
    if (strcmp(pName, "vkGetPhysicalDeviceDisplayPropertiesKHR") == 0 ||
        strcmp(pName, "vkGetPhysicalDeviceDisplayPlanePropertiesKHR") == 0)
        return (PFN_vkVoidFunction)list_nothing;
    return real(instance, pName);
}

#include "model/traits.h"

#include "base/strings.h"

// Sorted by strcmp.
static const struct {
    const char *key;
    Trait trait;
} TRAITS[] = {
    {"VkPhysicalDeviceDrmPropertiesEXT", TRAIT_IDENTITY},
    {"VkPhysicalDeviceMemoryBudgetPropertiesEXT", TRAIT_VARIES},
    {"VkPhysicalDevicePCIBusInfoPropertiesEXT", TRAIT_IDENTITY},
    {"deviceLUID", TRAIT_IDENTITY},
    {"deviceLUIDValid", TRAIT_IDENTITY},
    {"deviceNodeMask", TRAIT_IDENTITY},
    {"deviceUUID", TRAIT_IDENTITY},
    {"driverManifest", TRAIT_IDENTITY},
    {"driverUUID", TRAIT_DRIVER_BUILD},
    {"index", TRAIT_IDENTITY},
    {"optimalTilingLayoutUUID", TRAIT_DRIVER_BUILD},
    {"pciAddress", TRAIT_IDENTITY},
    {"pipelineCacheUUID", TRAIT_DRIVER_BUILD},
    {"shaderBinaryUUID", TRAIT_DRIVER_BUILD},
    {"shaderModuleIdentifierAlgorithmUUID", TRAIT_DRIVER_BUILD},
    {"vkEnumerateDeviceExtensionProperties", TRAIT_VARIES},
    {"vkEnumerateDeviceLayerProperties", TRAIT_VARIES},
    {"vkGetPhysicalDeviceToolProperties", TRAIT_VARIES},
};

Trait trait_of(const char *key)
{
    const TYPE_OF(*TRAITS) *found = bsearch(&key, TRAITS, COUNT_OF(TRAITS), sizeof *TRAITS, compare_names);
    if (found)
        return found->trait;
    bool asks_window_system = starts_with(key, "vk") &&
                              (strstr(key, "Display") || strstr(key, "Surface") || strstr(key, "Present"));
    return asks_window_system ? TRAIT_VARIES : TRAIT_CAPABILITY;
}

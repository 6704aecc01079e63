#include "model/traits.h"

#include "base/strings.h"

// Sorted by strcmp.
static const struct {
    const char *key;
    unsigned traits;
} TRAITS[] = {
    {"VkPhysicalDeviceDrmPropertiesEXT", TRAIT_IDENTITY},
    {"VkPhysicalDeviceMemoryBudgetPropertiesEXT", TRAIT_VARIES},
    {"VkPhysicalDevicePCIBusInfoPropertiesEXT", TRAIT_IDENTITY},
    {"address", TRAIT_PUBLIC},
    {"apiVersion", TRAIT_NAMING | TRAIT_PUBLIC},
    {"arch", TRAIT_PUBLIC},
    {"asleep", TRAIT_VARIES},
    {"capturedAt", TRAIT_PUBLIC},
    {"code", TRAIT_PUBLIC},
    {"conformanceVersion", TRAIT_NAMING},
    {"date", TRAIT_PUBLIC},
    {"depth", TRAIT_PUBLIC},
    {"detail", TRAIT_SENTENCE},
    {"deviceID", TRAIT_NAMING},
    {"deviceLUID", TRAIT_IDENTITY | TRAIT_PRIVATE},
    {"deviceLUIDValid", TRAIT_IDENTITY},
    {"deviceName", TRAIT_NAMING},
    {"deviceNodeMask", TRAIT_IDENTITY},
    {"deviceType", TRAIT_NAMING},
    {"deviceUUID", TRAIT_IDENTITY | TRAIT_PRIVATE},
    {"driverID", TRAIT_NAMING},
    {"driverInfo", TRAIT_NAMING},
    {"driverManifest", TRAIT_IDENTITY | TRAIT_PATH},
    {"driverName", TRAIT_NAMING},
    {"driverRelease", TRAIT_NAMING},
    {"driverUUID", TRAIT_DRIVER_BUILD | TRAIT_PRIVATE},
    {"driverVersion", TRAIT_NAMING},
    {"extensionName", TRAIT_PUBLIC},
    {"fingerprint", TRAIT_BOOKKEEPING},
    {"format", TRAIT_PUBLIC},
    {"freeBytes", TRAIT_VARIES},
    {"hiddenBy", TRAIT_VARIES | TRAIT_SENTENCE},
    {"hint", TRAIT_SENTENCE},
    {"idleSpeed", TRAIT_VARIES},
    {"index", TRAIT_IDENTITY},
    {"kernel", TRAIT_PUBLIC},
    {"kernelDriver", TRAIT_PUBLIC},
    {"layer", TRAIT_LAYER_NAME},
    {"layerName", TRAIT_LAYER_NAME},
    {"library", TRAIT_PATH},
    {"loses", TRAIT_PUBLIC},
    {"manifest", TRAIT_PATH},
    {"memoryBytes", TRAIT_MEASURE},
    {"message", TRAIT_SENTENCE},
    {"model", TRAIT_PUBLIC},
    {"notAsked", TRAIT_BOOKKEEPING},
    {"optimalTilingLayoutUUID", TRAIT_DRIVER_BUILD | TRAIT_PRIVATE},
    {"os", TRAIT_PUBLIC},
    {"pLayerName", TRAIT_LAYER_NAME},
    {"pciAddress", TRAIT_IDENTITY},
    {"pipelineCacheUUID", TRAIT_DRIVER_BUILD | TRAIT_PRIVATE},
    {"platform", TRAIT_PUBLIC},
    {"probes", TRAIT_MEASURE},
    {"role", TRAIT_PUBLIC},
    {"runsIn", TRAIT_PUBLIC},
    {"severity", TRAIT_PUBLIC},
    {"shaderBinaryUUID", TRAIT_DRIVER_BUILD | TRAIT_PRIVATE},
    {"shaderBinaryVersion", TRAIT_NAMING},
    {"shaderModuleIdentifierAlgorithmUUID", TRAIT_DRIVER_BUILD | TRAIT_PRIVATE},
    {"size", TRAIT_MEASURE}, // a heap's follows the host's memory, and what the driver has set aside
    {"status", TRAIT_PUBLIC},
    {"tool", TRAIT_PUBLIC},
    {"uuid", TRAIT_IDENTITY | TRAIT_PRIVATE},
    {"vendorID", TRAIT_NAMING},
    {"version", TRAIT_PUBLIC},
    {"vkEnumerateDeviceExtensionProperties", TRAIT_VARIES | TRAIT_FREE_TEXT},
    {"vkEnumerateDeviceLayerProperties", TRAIT_VARIES | TRAIT_FREE_TEXT},
    {"vkGetPhysicalDeviceExternalImageFormatPropertiesNV", TRAIT_FULL_ONLY},
    {"vkGetPhysicalDeviceImageFormatProperties2", TRAIT_FULL_ONLY},
    {"vkGetPhysicalDeviceSparseImageFormatProperties2", TRAIT_FULL_ONLY},
    {"vkGetPhysicalDeviceToolProperties", TRAIT_VARIES | TRAIT_FREE_TEXT},
    {"vkGetPhysicalDeviceVideoEncodeQualityLevelPropertiesKHR", TRAIT_FULL_ONLY},
    {"vramBytes", TRAIT_MEASURE},
    {"where", TRAIT_SENTENCE},
};

enum {
    INCIDENTAL = TRAIT_IDENTITY | TRAIT_DRIVER_BUILD | TRAIT_VARIES, // says nothing of what a device can do
    UNSTEADY = INCIDENTAL | TRAIT_MEASURE | TRAIT_BOOKKEEPING,       // may differ between equal cards
};

unsigned traits_of(const char *key)
{
    const TYPE_OF(*TRAITS) *found = bsearch(&key, TRAITS, COUNT_OF(TRAITS), sizeof *TRAITS, compare_names);
    if (found)
        return found->traits;
    bool asks_window_system = starts_with(key, "vk") &&
                              (strstr(key, "Display") || strstr(key, "Surface") || strstr(key, "Present"));
    return asks_window_system ? TRAIT_VARIES : TRAIT_CAPABILITY;
}

bool key_is_compared(const char *key)
{
    return !(traits_of(key) & INCIDENTAL);
}

bool key_is_alike_on_equal_gpus(const char *key)
{
    return !(traits_of(key) & UNSTEADY);
}

bool key_is_fingerprinted(const char *key)
{
    return !(traits_of(key) & (UNSTEADY | TRAIT_FULL_ONLY));
}

bool key_is_capability(const char *key)
{
    return !(traits_of(key) & (INCIDENTAL | TRAIT_NAMING | TRAIT_BOOKKEEPING));
}

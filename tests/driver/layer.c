/* An implicit layer that misbehaves. TEST_LAYER_AT names a command, or "load", and TEST_LAYER_ACTION says
 * what happens there: an action of misbehave.c, "error", or "hide" to drop the last device. */
#include "misbehave.h"

#define VK_NO_PROTOTYPES
#include <vulkan/vk_layer.h>

#include <stdlib.h>
#include <string.h>

static PFN_vkGetInstanceProcAddr next_proc_addr;
static PFN_GetPhysicalDeviceProcAddr next_physical_device_proc_addr;
static PFN_vkEnumeratePhysicalDevices next_enumerate_devices;
static PFN_vkGetPhysicalDeviceFeatures2 next_get_features;

/* Carries out the fault if it belongs here. True if its action is `wanted`, which is left to the caller. */
static bool enter(const char *place, const char *wanted)
{
    const char *at = getenv("TEST_LAYER_AT");
    const char *action = getenv("TEST_LAYER_ACTION");
    if (!at || !action || strcmp(at, place) != 0 || misbehave(action, 0))
        return false;
    return wanted && strcmp(action, wanted) == 0;
}

__attribute__((constructor)) static void load(void)
{
    enter("load", NULL);
}

static VKAPI_ATTR VkResult VKAPI_CALL create_instance(const VkInstanceCreateInfo *info,
                                                      const VkAllocationCallbacks *allocator,
                                                      VkInstance *instance)
{
    if (enter("vkCreateInstance", "error"))
        return VK_ERROR_INITIALIZATION_FAILED;
    VkLayerInstanceCreateInfo *link = (VkLayerInstanceCreateInfo *)info->pNext;
    while (link->sType != VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO ||
           link->function != VK_LAYER_LINK_INFO)
        link = (VkLayerInstanceCreateInfo *)link->pNext;
    next_proc_addr = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    next_physical_device_proc_addr = link->u.pLayerInfo->pfnNextGetPhysicalDeviceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;

    VkResult result =
        ((PFN_vkCreateInstance)next_proc_addr(NULL, "vkCreateInstance"))(info, allocator, instance);
    if (result != VK_SUCCESS)
        return result;
    next_enumerate_devices =
        (PFN_vkEnumeratePhysicalDevices)next_proc_addr(*instance, "vkEnumeratePhysicalDevices");
    next_get_features =
        (PFN_vkGetPhysicalDeviceFeatures2)next_proc_addr(*instance, "vkGetPhysicalDeviceFeatures2");
    return VK_SUCCESS;
}

static VKAPI_ATTR VkResult VKAPI_CALL enumerate_devices(VkInstance instance, uint32_t *count,
                                                        VkPhysicalDevice *devices)
{
    if (!enter("vkEnumeratePhysicalDevices", "hide"))
        return next_enumerate_devices(instance, count, devices);
    VkPhysicalDevice all[64];
    uint32_t shown = 64;
    VkResult result = next_enumerate_devices(instance, &shown, all);
    if (result != VK_SUCCESS)
        return result;
    shown -= shown > 0;
    if (!devices || *count > shown)
        *count = shown;
    for (uint32_t i = 0; devices && i < *count; i++)
        devices[i] = all[i];
    return *count < shown ? VK_INCOMPLETE : VK_SUCCESS;
}

static VKAPI_ATTR void VKAPI_CALL get_features(VkPhysicalDevice device, VkPhysicalDeviceFeatures2 *features)
{
    enter("vkGetPhysicalDeviceFeatures2", NULL);
    next_get_features(device, features);
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_proc_addr(VkInstance instance, const char *name)
{
    if (strcmp(name, "vkGetInstanceProcAddr") == 0)
        return (PFN_vkVoidFunction)get_proc_addr;
    if (strcmp(name, "vkCreateInstance") == 0)
        return (PFN_vkVoidFunction)create_instance;
    if (strcmp(name, "vkEnumeratePhysicalDevices") == 0)
        return (PFN_vkVoidFunction)enumerate_devices;
    if (strcmp(name, "vkGetPhysicalDeviceFeatures2") == 0)
        return (PFN_vkVoidFunction)get_features;
    return next_proc_addr ? next_proc_addr(instance, name) : NULL;
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_physical_device_proc_addr(VkInstance instance,
                                                                              const char *name)
{
    return next_physical_device_proc_addr ? next_physical_device_proc_addr(instance, name) : NULL;
}

/* The loader calls this before there is an instance, if the manifest names it. */
__attribute__((visibility("default"))) VKAPI_ATTR VkResult VKAPI_CALL
list_layers(const VkEnumerateInstanceLayerPropertiesChain *chain, uint32_t *count, VkLayerProperties *layers)
{
    if (enter("vkEnumerateInstanceLayerProperties", "error"))
        return VK_ERROR_INITIALIZATION_FAILED;
    return chain->pfnNextLayer(chain->pNextLink, count, layers);
}

__attribute__((visibility("default"))) VKAPI_ATTR VkResult VKAPI_CALL
vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *pVersionStruct)
{
    pVersionStruct->loaderLayerInterfaceVersion = 2;
    pVersionStruct->pfnGetInstanceProcAddr = get_proc_addr;
    pVersionStruct->pfnGetPhysicalDeviceProcAddr = get_physical_device_proc_addr;
    return VK_SUCCESS;
}

/* The loader's way in, and the few commands that make or destroy something. */
#include "driver.h"

#include <stdlib.h>

static VKAPI_ATTR VkResult VKAPI_CALL create_instance(const VkInstanceCreateInfo *info,
                                                      const VkAllocationCallbacks *allocator,
                                                      VkInstance *instance)
{
    (void)allocator;
    Call call = {.command = "vkCreateInstance", .responder = &instance_responder};
    add_input(&call, (Input){.name = "apiVersion",
                             .number = info->pApplicationInfo ? info->pApplicationInfo->apiVersion : 0});
    for (uint32_t i = 0; i < info->enabledExtensionCount; i++)
        add_input(&call, (Input){.name = info->ppEnabledExtensionNames[i], .number = true});
    enter_call(&call, call.command);
    if (call.fault.kind == FAULT_ERROR)
        return (VkResult)call.fault.value;
    VK_LOADER_DATA *object = malloc(sizeof *object);
    set_loader_magic_value(object);
    *instance = (VkInstance)object;
    return VK_SUCCESS;
}

static VKAPI_ATTR void VKAPI_CALL destroy_instance(VkInstance instance,
                                                   const VkAllocationCallbacks *allocator)
{
    (void)allocator;
    enter_command("vkDestroyInstance", &instance_responder);
    free(instance);
}

/* A surface is the number that stands for its window system in the configuration. */
static VkResult create_surface(const char *command, VkSurfaceKHR *surface)
{
    uint64_t number = yyjson_get_uint(yyjson_obj_get(yyjson_obj_get(configuration, "surfaces"), command));
    memcpy(surface, &number, sizeof number);
    return enter_command(command, &instance_responder);
}

#define SURFACE_CREATOR(command)                                                                             \
    static VKAPI_ATTR VkResult VKAPI_CALL entry_##command(VkInstance instance, const void *info,             \
                                                          const void *allocator, VkSurfaceKHR *surface)      \
    {                                                                                                        \
        (void)instance, (void)info, (void)allocator;                                                         \
        return create_surface(#command, surface);                                                            \
    }

SURFACE_CREATOR(vkCreateHeadlessSurfaceEXT)
SURFACE_CREATOR(vkCreateXcbSurfaceKHR)
SURFACE_CREATOR(vkCreateXlibSurfaceKHR)
SURFACE_CREATOR(vkCreateWaylandSurfaceKHR)
SURFACE_CREATOR(vkCreateWin32SurfaceKHR)

static VKAPI_ATTR void VKAPI_CALL destroy_surface(VkInstance instance, VkSurfaceKHR surface,
                                                  const VkAllocationCallbacks *allocator)
{
    (void)instance, (void)surface, (void)allocator;
    enter_command("vkDestroySurfaceKHR", &instance_responder);
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_device_proc_addr(VkDevice device, const char *name)
{
    (void)device;
    if (command_is_null(name))
        return NULL;
    if (strcmp(name, "vkGetDeviceProcAddr") == 0)
        return (PFN_vkVoidFunction)get_device_proc_addr;
    return find_device_command ? find_device_command(name) : NULL;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_device(VkPhysicalDevice physical_device,
                                                    const VkDeviceCreateInfo *info,
                                                    const VkAllocationCallbacks *allocator, VkDevice *device)
{
    if (!yyjson_is_true(yyjson_obj_get(configuration, "allowDevices")))
        violation("vkCreateDevice was not allowed");
    VkResult result = enter_command("vkCreateDevice", (Responder *)physical_device);
    if (result != VK_SUCCESS)
        return result;
    PFN_vkCreateDevice create = (PFN_vkCreateDevice)get_device_proc_addr(NULL, "vkCreateDevice");
    return create ? create(physical_device, info, allocator, device) : VK_ERROR_INITIALIZATION_FAILED;
}

EXPORTED VKAPI_ATTR VkResult VKAPI_CALL vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version)
{
    if (*version > 5)
        *version = 5;
    return enter_command("vk_icdNegotiateLoaderICDInterfaceVersion", &instance_responder);
}

static const EntryPoint *find_entry_point(const EntryPoint *table, const char *name)
{
    for (; table->name; table++)
        if (strcmp(table->name, name) == 0)
            return table;
    return NULL;
}

#define ACTION(name, function)                                                                               \
    {                                                                                                        \
#name, #name, (PFN_vkVoidFunction)(function), false                                                  \
    }

static const EntryPoint *find_offered(const char *name)
{
    static const EntryPoint actions[] = {
        ACTION(vkCreateInstance, create_instance),
        ACTION(vkDestroyInstance, destroy_instance),
        ACTION(vkCreateHeadlessSurfaceEXT, entry_vkCreateHeadlessSurfaceEXT),
        ACTION(vkCreateXcbSurfaceKHR, entry_vkCreateXcbSurfaceKHR),
        ACTION(vkCreateXlibSurfaceKHR, entry_vkCreateXlibSurfaceKHR),
        ACTION(vkCreateWaylandSurfaceKHR, entry_vkCreateWaylandSurfaceKHR),
        ACTION(vkCreateWin32SurfaceKHR, entry_vkCreateWin32SurfaceKHR),
        ACTION(vkDestroySurfaceKHR, destroy_surface),
        ACTION(vkCreateDevice, create_device),
        ACTION(vkGetDeviceProcAddr, get_device_proc_addr),
        {0},
    };
    const char *stand_in = yyjson_get_str(yyjson_obj_get(yyjson_obj_get(configuration, "extraNames"), name));
    if (stand_in)
        name = stand_in;
    const EntryPoint *entry = find_entry_point(actions, name);
    if (!entry)
        entry = find_entry_point(query_entry_points, name);
    bool offered = entry && list_has(yyjson_obj_get(configuration, "commands"), name);
    return offered && !command_is_null(entry->canonical_name) ? entry : NULL;
}

EXPORTED VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL vk_icdGetInstanceProcAddr(VkInstance instance,
                                                                            const char *name)
{
    (void)instance;
    const EntryPoint *entry = find_offered(name);
    /* A loader asks here for the device-level commands that are newer than itself. */
    return entry ? entry->function : get_device_proc_addr(NULL, name);
}

EXPORTED VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL vk_icdGetPhysicalDeviceProcAddr(VkInstance instance,
                                                                                  const char *name)
{
    (void)instance;
    const EntryPoint *entry = find_offered(name);
    return entry && entry->on_physical_device ? entry->function : NULL;
}

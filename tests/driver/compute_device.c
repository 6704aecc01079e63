/* The compute device itself, and the lifetime of its objects. */
#include "compute.h"

#include <stdlib.h>

static Object *objects;
static const Responder *lost_for_good;

VkResult enter(VkDevice device, const char *command)
{
    return enter_command(command, device->physical);
}

void *make_object(VkDevice device, const char *type, size_t size)
{
    Object *object = calloc(1, size);
    *object = (Object){.type = type, .device = device, .next = objects};
    set_loader_magic_value(object);
    return objects = object;
}

void *find_object(uintptr_t handle, const char *type)
{
    for (Object *object = objects; object; object = object->next)
        if ((uintptr_t)object == handle && strcmp(object->type, type) == 0)
            return object;
    violation("a handle is not a live %s", type);
}

void destroy_object(VkDevice device, const char *command, void *doomed)
{
    enter(device, command);
    for (Object **link = &objects; *link;) {
        Object *object = *link;
        if (object->parent == doomed && !object->is_pooled)
            violation("%s came before the end of its %s", command, object->type);
        if (object == doomed || object->parent == doomed) {
            REQUIRE(object->device == device, command);
            *link = object->next;
            if (object != doomed)
                free(object);
        } else {
            link = &object->next;
        }
    }
    free(doomed);
}

Buffer *buffer_at(VkDeviceAddress address, VkDeviceSize size)
{
    for (Object *object = objects; object; object = object->next) {
        Buffer *buffer = (Buffer *)object;
        if (strcmp(object->type, "Buffer") == 0 && buffer->bytes && address >= (uintptr_t)buffer->bytes &&
            address + size <= (uintptr_t)buffer->bytes + buffer->size)
            return buffer;
    }
    violation("a range of device addresses lies in no buffer");
}

char *bytes_at(VkDeviceAddress address, VkDeviceSize size)
{
    char *start = buffer_at(address, size)->bytes;
    return start + (address - (uintptr_t)start);
}

bool is_enabled(VkDevice device, const char *extension_or_feature)
{
    for (size_t i = 0; i < device->enabled_count; i++)
        if (strcmp(device->enabled[i], extension_or_feature) == 0)
            return true;
    return false;
}

const void *find_chained(const void *chain, VkStructureType type)
{
    const VkBaseInStructure *link = chain;
    while (link && link->sType != type)
        link = link->pNext;
    return link;
}

yyjson_val *setting(VkDevice device, const char *key)
{
    return yyjson_obj_get(device->physical->settings, key);
}

void lose_device(VkDevice device)
{
    device->is_lost = true;
    if (yyjson_is_true(setting(device, "lossLasts")))
        lost_for_good = device->physical;
}

static PFN_vkVoidFunction own_query(const char *name)
{
    const EntryPoint *entry = query_entry_points;
    while (strcmp(entry->name, name) != 0)
        entry++;
    return entry->function;
}

#define ASK(device, name, ...)                                                                               \
    ((PFN_##name)own_query(#name))((VkPhysicalDevice)(device)->physical, __VA_ARGS__)

static void enable(VkDevice device, const char *name)
{
    REQUIRE(device->enabled_count < MAX_ENABLED, "the test driver's limit");
    device->enabled[device->enabled_count++] = strdup(name);
}

static void enable_extensions(VkDevice device, const VkDeviceCreateInfo *info)
{
    static VkExtensionProperties listed[1024];
    uint32_t count = sizeof listed / sizeof *listed, found = 0;
    for (uint32_t i = 0; i < info->enabledExtensionCount; i++)
        enable(device, info->ppEnabledExtensionNames[i]);
    ASK(device, vkEnumerateDeviceExtensionProperties, NULL, &count, listed);
    for (uint32_t i = 0; i < count; i++) {
        bool is_on = is_enabled(device, listed[i].extensionName);
        found += is_on;
        REQUIRE(is_on || strcmp(listed[i].extensionName, "VK_KHR_portability_subset") != 0, "04451");
    }
    REQUIRE(found == info->enabledExtensionCount, "enabled extensions are listed");
    REQUIRE(!is_enabled(device, "VK_NV_device_generated_commands_compute") ||
                is_enabled(device, "VK_NV_device_generated_commands"),
            "01387");
}

static void enable_features(VkDevice device, const VkBaseInStructure *wanted)
{
    const StructType *type = struct_with_stype(wanted->sType);
    REQUIRE(type && !find_chained(wanted->pNext, wanted->sType), "sType-unique");
    VkBaseOutStructure *offered = calloc(1, type->size);
    offered->sType = wanted->sType;
    VkPhysicalDeviceFeatures2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = offered};
    ASK(device, vkGetPhysicalDeviceFeatures2, &all);
    for (const Field *member = type->members; member->name; member++) {
        if (!load_integer((const char *)wanted + member->offset, member->size))
            continue;
        REQUIRE(load_integer((char *)offered + member->offset, member->size), member->name);
        enable(device, member->name);
    }
    free(offered);
}

static void create_queues(VkDevice device, const VkDeviceCreateInfo *info)
{
    VkQueueFamilyProperties families[MAX_FAMILIES];
    uint32_t count = MAX_FAMILIES;
    ASK(device, vkGetPhysicalDeviceQueueFamilyProperties, &count, families);
    for (uint32_t i = 0; i < info->queueCreateInfoCount; i++) {
        uint32_t family = info->pQueueCreateInfos[i].queueFamilyIndex;
        REQUIRE(family < count && !device->queues[family].device, "00381, 02802");
        REQUIRE(families[family].queueFlags & (VK_QUEUE_COMPUTE_BIT | VK_QUEUE_DATA_GRAPH_BIT_ARM),
                "the probes' commands need one of these");
        device->queues[family] =
            (struct VkQueue_T){.device = device, .family = family, .flags = families[family].queueFlags};
        set_loader_magic_value(&device->queues[family]);
    }
}

static VKAPI_ATTR VkResult VKAPI_CALL vkCreateDevice(VkPhysicalDevice physical,
                                                     const VkDeviceCreateInfo *info, ALLOCATOR,
                                                     VkDevice *result)
{
    if (lost_for_good == (Responder *)physical)
        return VK_ERROR_DEVICE_LOST;
    VkDevice device = *result = calloc(1, sizeof *device);
    set_loader_magic_value(device);
    device->physical = (Responder *)physical;
    enable_extensions(device, info);
    for (const VkBaseInStructure *link = info->pNext; link; link = link->pNext)
        if (link->sType != VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO)
            enable_features(device, link);
    const VkPhysicalDeviceFeatures *core = info->pEnabledFeatures;
#define ENABLE_CORE(name) (core && core->name ? enable(device, #name) : (void)0)
    ENABLE_CORE(sparseBinding);
    ENABLE_CORE(shaderFloat64);
    ENABLE_CORE(shaderInt16);
    ENABLE_CORE(shaderInt64);
    const char *refused = yyjson_get_str(setting(device, "refusedExtension"));
    if (refused && is_enabled(device, refused))
        return VK_ERROR_EXTENSION_NOT_PRESENT;
    create_queues(device, info);
    ASK(device, vkGetPhysicalDeviceMemoryProperties, &device->memory);
    return VK_SUCCESS;
}

static VKAPI_ATTR void VKAPI_CALL vkDestroyDevice(VkDevice device, ALLOCATOR)
{
    enter(device, __func__);
    for (Object *object = objects; object; object = object->next)
        if (object->device == device)
            violation("05137: a %s outlived its device", object->type);
    for (size_t i = 0; i < device->enabled_count; i++)
        free(device->enabled[i]);
    free(device);
}

static VKAPI_ATTR VkResult VKAPI_CALL
vkGetDeviceGroupPresentCapabilitiesKHR(VkDevice device, VkDeviceGroupPresentCapabilitiesKHR *capabilities)
{
    ENTER(device);
    REQUIRE(is_enabled(device, "VK_KHR_swapchain"), __func__);
    capabilities->presentMask[0] = 1;
    capabilities->modes =
        VK_DEVICE_GROUP_PRESENT_MODE_LOCAL_BIT_KHR | VK_DEVICE_GROUP_PRESENT_MODE_SUM_BIT_KHR;
    return VK_SUCCESS;
}

PFN_vkVoidFunction find_device_command(const char *name)
{
    static const DeviceCommand own[] = {COMMAND(vkCreateDevice),
                                        COMMAND(vkDestroyDevice),
                                        COMMAND(vkGetDeviceGroupPresentCapabilitiesKHR),
                                        {0}};
    static const DeviceCommand *const tables[] = {
        own,
        memory_commands,
        queue_commands,
        shader_commands,
        generated_nv_commands,
        generated_ext_commands,
        cuda_commands,
        clock_commands,
        graph_commands,
        NULL,
    };
    for (const DeviceCommand *const *table = tables; *table; table++)
        for (const DeviceCommand *command = *table; command->text; command++)
            if (strcmp(command->text, name) == 0)
                return command->function;
    return NULL;
}

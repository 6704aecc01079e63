// A probe's device: what it is created with, and running commands on it.
#include "os/os.h"
#include "worker/probes/harness.h"

void probe_need_version(Probe *probe, uint32_t minor)
{
    if (probe->target->api_version < API_VERSION(1, minor, 0))
        probe_unsupported(probe, "needs Vulkan 1.%u", minor);
}

bool probe_want_extension(Probe *probe, const char *name)
{
    if (!sources_have(probe->target->sources, name))
        return false;
    PUSH(probe->arena, probe->extensions, name);
    return true;
}

void probe_need_extension(Probe *probe, const char *name)
{
    if (!registry_source(name))
        probe_unsupported(probe, "this build lacks %s: its registry is %s", name, registry_version);
    if (!probe_want_extension(probe, name))
        probe_unsupported(probe, "needs %s", name);
}

static VkBaseOutStructure *new_struct(Probe *probe, const StructInfo *info)
{
    VkBaseOutStructure *structure = arena_zeroed(probe->arena, info->size);
    structure->sType = info->type;
    return structure;
}

static VkBaseOutStructure *features_to_enable(Probe *probe, const StructInfo *info)
{
    VkBaseOutStructure **link = &probe->features;
    while (*link && (*link)->sType != info->type)
        link = &(*link)->pNext;
    if (!*link)
        *link = new_struct(probe, info);
    return *link;
}

static VkBool32 *feature_in(VkBaseOutStructure *structure, const MemberInfo *member)
{
    return (VkBool32 *)((char *)structure + member->offset);
}

bool probe_want_feature(Probe *probe, const char *struct_name, const char *member_name)
{
    const StructInfo *info = registry_struct(struct_name);
    const MemberInfo *member = struct_member(info, member_name);
    VkBaseOutStructure *offered = new_struct(probe, info);
    VkPhysicalDeviceFeatures2 features = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, offered};
    probe_need_version(probe, 1);
    *feature_in(offered, member) = POISON;
    ASK(probe, vkGetPhysicalDeviceFeatures2, &features);
    if (*feature_in(offered, member) == POISON)
        probe_fail(probe, "vkGetPhysicalDeviceFeatures2 left %s unwritten", member_name);
    if (!*feature_in(offered, member))
        return false;
    *feature_in(features_to_enable(probe, info), member) = true;
    return true;
}

void probe_need_feature(Probe *probe, const char *struct_name, const char *member_name)
{
    if (!probe_want_feature(probe, struct_name, member_name))
        probe_unsupported(probe, "needs the feature %s", member_name);
}

void probe_need_device_addresses(Probe *probe)
{
    if (probe->target->api_version < API_VERSION(1, 2, 0))
        probe_need_extension(probe, "VK_KHR_buffer_device_address");
    probe_need_feature(probe, "VkPhysicalDeviceBufferDeviceAddressFeatures", "bufferDeviceAddress");
}

static void choose_families(Probe *probe)
{
    enum { MAX_FAMILIES = 64 };
    VkQueueFamilyProperties families[MAX_FAMILIES] = {0};
    uint32_t count = 0;
    ASK(probe, vkGetPhysicalDeviceQueueFamilyProperties, &count, NULL);
    count = count < MAX_FAMILIES ? count : MAX_FAMILIES;
    ASK(probe, vkGetPhysicalDeviceQueueFamilyProperties, &count, families);
    for (uint32_t i = 0; i < count && i < MAX_FAMILIES; i++)
        if (families[i].queueFlags & VK_QUEUE_COMPUTE_BIT &&
            (probe->on_every_family || !probe->families.count))
            PUSH(probe->arena, probe->families, i);
    if (!probe->families.count)
        probe_unsupported(probe, "needs a compute queue");
}

void probe_open_device(Probe *probe)
{
    static const float priority = 0; // other work on the machine comes first
    choose_families(probe);
    VECTOR(VkDeviceQueueCreateInfo) queues = {0};
    FOR_EACH (family, probe->families)
        PUSH(probe->arena, queues,
             (VkDeviceQueueCreateInfo){VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                       .queueFamilyIndex = *family, .queueCount = 1,
                                       .pQueuePriorities = &priority});
    probe_want_extension(probe, "VK_KHR_portability_subset"); // a device that lists it demands it
    VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = probe->features,
        .queueCreateInfoCount = (uint32_t)queues.count,
        .pQueueCreateInfos = queues.items,
        .enabledExtensionCount = (uint32_t)probe->extensions.count,
        .ppEnabledExtensionNames = probe->extensions.items,
        .pEnabledFeatures = &probe->core_features,
    };
    ASK(probe, vkGetPhysicalDeviceMemoryProperties, &probe->memory);
    probe->get_device_command = (PFN_vkGetDeviceProcAddr)probe_instance_step(probe, "vkGetDeviceProcAddr");
    VkDevice device = VK_NULL_HANDLE;
    probe_check(probe, "vkCreateDevice", ASK(probe, vkCreateDevice, &info, NULL, &device));
    probe->device = device;
    probe->fence = CREATE(probe, Fence, &(VkFenceCreateInfo){VK_STRUCTURE_TYPE_FENCE_CREATE_INFO});
    probe_use_family(probe, probe->families.items[0]);
}

void probe_use_family(Probe *probe, uint32_t family)
{
    VkCommandPoolCreateInfo pool = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
        .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
        .queueFamilyIndex = family,
    };
    VkCommandBufferAllocateInfo commands = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = CREATE(probe, CommandPool, &pool),
        .commandBufferCount = 1,
    };
    MUST(probe, vkAllocateCommandBuffers, probe->device, &commands, &probe->commands);
    CALL(probe, vkGetDeviceQueue, probe->device, family, 0, &probe->queue);
}

VkCommandBuffer probe_begin(Probe *probe)
{
    VkCommandBufferBeginInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                     .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    MUST(probe, vkBeginCommandBuffer, probe->commands, &info);
    return probe->commands;
}

void probe_barrier(Probe *probe)
{
    VkMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT | VK_ACCESS_HOST_READ_BIT,
    };
    CALL(probe, vkCmdPipelineBarrier, probe->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0, NULL, 0, NULL);
}

double probe_submit(Probe *probe)
{
    VkSubmitInfo info = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                         .pCommandBuffers = &probe->commands};
    probe_barrier(probe);
    MUST(probe, vkEndCommandBuffer, probe->commands);
    MUST(probe, vkResetFences, probe->device, 1, &probe->fence);
    double start = os_seconds();
    MUST(probe, vkQueueSubmit, probe->queue, 1, &info, probe->fence);
    // The worker's deadline ends a wait that the device never answers.
    MUST(probe, vkWaitForFences, probe->device, 1, &probe->fence, true, UINT64_MAX);
    return os_seconds() - start;
}

// What probes need of a logical device, and creating one that has it all.
#include "base/strings.h"
#include "worker/probes/harness.h"

// The driver takes memory of its own for a logical device: NVIDIA's about 50 MiB.
enum { ROOM_FOR_A_DEVICE = 128 * MIB };

void probe_read_target(Probe *probe)
{
    ProbeTarget *target = probe->target;
    ASK(probe, vkGetPhysicalDeviceProperties, &target->properties);
    ASK(probe, vkGetPhysicalDeviceMemoryProperties, &target->memory);
    uint32_t count = 0;
    ASK(probe, vkGetPhysicalDeviceQueueFamilyProperties, &count, NULL);
    count = count < MAX_FAMILIES ? count : MAX_FAMILIES;
    ASK(probe, vkGetPhysicalDeviceQueueFamilyProperties, &count, target->families);
    target->family_count = count < MAX_FAMILIES ? count : MAX_FAMILIES;
}

void probe_need_version(Probe *probe, uint32_t minor)
{
    if (probe->target->api_version < API_VERSION(1, minor, 0))
        probe_unsupported(probe, "needs Vulkan 1.%u", minor);
}

bool probe_want_extension(Probe *probe, const char *name)
{
    if (!sources_have(&probe->session->sources, name))
        return false;
    if (!names_contain(probe->needs.extensions, name))
        PUSH(probe->arena, probe->needs.extensions, name);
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
    if (info->is_chainable)
        structure->sType = info->type;
    return structure;
}

static VkBool32 *feature_in(void *structure, const MemberInfo *member)
{
    return (VkBool32 *)((char *)structure + member->offset);
}

bool probe_want_feature(Probe *probe, const char *struct_name, const char *member_name)
{
    const StructInfo *info = registry_struct(struct_name);
    const MemberInfo *member = struct_member(info, member_name);
    void *offered = new_struct(probe, info);
    *feature_in(offered, member) = POISON;
    if (info->is_chainable) {
        VkPhysicalDeviceFeatures2 features = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, offered};
        probe_need_version(probe, 1);
        ASK(probe, vkGetPhysicalDeviceFeatures2, &features);
    } else {
        ASK(probe, vkGetPhysicalDeviceFeatures, offered);
    }
    if (*feature_in(offered, member) == POISON)
        probe_fail(probe, "vkGetPhysicalDeviceFeatures%s left %s unwritten", info->is_chainable ? "2" : "",
                   member_name);
    if (*feature_in(offered, member))
        PUSH(probe->arena, probe->needs.features, {info, member});
    return *feature_in(offered, member);
}

void probe_need_feature(Probe *probe, const char *struct_name, const char *member_name)
{
    if (!probe_want_feature(probe, struct_name, member_name))
        probe_unsupported(probe, "needs the feature %s", member_name);
}

bool probe_has_feature(const Probe *probe, const char *member_name)
{
    FOR_EACH (feature, probe->needs.features)
        if (equals(feature->member->name, member_name))
            return true;
    return false;
}

void probe_need_device_addresses(Probe *probe)
{
    if (probe->target->api_version < API_VERSION(1, 2, 0))
        probe_need_extension(probe, "VK_KHR_buffer_device_address");
    probe_need_feature(probe, "VkPhysicalDeviceBufferDeviceAddressFeatures", "bufferDeviceAddress");
}

// It brings the 64-bit flags of pipelines and buffers.
void probe_want_maintenance5(Probe *probe)
{
    if (probe->target->api_version < API_VERSION(1, 3, 0))
        probe_want_extension(probe, "VK_KHR_dynamic_rendering");
    if (probe_want_extension(probe, "VK_KHR_maintenance5") ||
        probe->target->api_version >= API_VERSION(1, 4, 0))
        probe_want_feature(probe, "VkPhysicalDeviceMaintenance5FeaturesKHR", "maintenance5");
}

void probe_need_compute_queue(Probe *probe)
{
    uint32_t family = 0, count = probe->target->family_count;
    while (family < count && !(probe->target->families[family].queueFlags & VK_QUEUE_COMPUTE_BIT))
        family++;
    if (family == count)
        probe_unsupported(probe, "needs a compute queue");
    PUSH(probe->arena, probe->needs.families, family);
}

void probe_add_needs(Probe *probe, const DeviceNeeds *needs)
{
    FOR_EACH (name, needs->extensions)
        probe_want_extension(probe, *name);
    FOR_EACH (feature, needs->features)
        PUSH(probe->arena, probe->needs.features, *feature);
    FOR_EACH (family, needs->families)
        PUSH(probe->arena, probe->needs.families, *family);
}

static void *struct_in_chain(Probe *probe, VkBaseOutStructure **chain, const StructInfo *info)
{
    while (*chain && (*chain)->sType != info->type)
        chain = &(*chain)->pNext;
    if (!*chain)
        *chain = new_struct(probe, info);
    return *chain;
}

// One for each family, however many probes named it.
static uint32_t describe_queues(const DeviceNeeds *needs, VkDeviceQueueCreateInfo queues[MAX_FAMILIES])
{
    static const float priority = 0; // other work on the machine comes first
    uint32_t count = 0;
    bool has_queue[MAX_FAMILIES] = {0};
    FOR_EACH (family, needs->families) {
        if (!has_queue[*family])
            queues[count++] = (VkDeviceQueueCreateInfo){VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                                        .queueFamilyIndex = *family, .queueCount = 1,
                                                        .pQueuePriorities = &priority};
        has_queue[*family] = true;
    }
    return count;
}

void probe_open_device(Probe *probe)
{
    probe_need_room(probe, ROOM_FOR_A_DEVICE, "a logical device needs room");
    probe_want_extension(probe, "VK_KHR_portability_subset"); // a device that lists it demands it
    VkPhysicalDeviceFeatures core = {0};
    VkBaseOutStructure *chain = NULL;
    FOR_EACH (feature, probe->needs.features) {
        const StructInfo *info = feature->structure;
        *feature_in(info->is_chainable ? struct_in_chain(probe, &chain, info) : &core, feature->member) =
            true;
    }
    VkDeviceQueueCreateInfo queues[MAX_FAMILIES];
    VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = chain,
        .queueCreateInfoCount = describe_queues(&probe->needs, queues),
        .pQueueCreateInfos = queues,
        .enabledExtensionCount = (uint32_t)probe->needs.extensions.count,
        .ppEnabledExtensionNames = probe->needs.extensions.items,
        .pEnabledFeatures = &core,
    };
    probe->get_device_command = (PFN_vkGetDeviceProcAddr)probe_instance_step(probe, "vkGetDeviceProcAddr");
    probe_check(probe, "vkCreateDevice", ASK(probe, vkCreateDevice, &info, NULL, &probe->device));
}

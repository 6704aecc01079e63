// Buffers, each in an allocation of its own, within what the machine can spare.
#include <inttypes.h>

#include "worker/probes/harness.h"

enum {
    LOCAL = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT,
    MAPPABLE = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
    CACHED = VK_MEMORY_PROPERTY_HOST_CACHED_BIT,
};

// Best first. A card's own memory is the last choice for the host: copies from it would not cross the link.
static const struct {
    Placement placement;
    VkMemoryPropertyFlags with, without;
} preferences[] = {
    {ON_HOST, MAPPABLE | CACHED, LOCAL},
    {ON_HOST, MAPPABLE, LOCAL},
    {ON_HOST, MAPPABLE | CACHED, 0},
    {ON_HOST, MAPPABLE, 0},
    {ON_DEVICE, LOCAL, MAPPABLE},
    {ON_DEVICE, LOCAL, 0},
    {ON_DEVICE, 0, 0},
};

static uint32_t choose_memory_type(Probe *probe, Placement placement, uint32_t allowed)
{
    const VkMemoryPropertyFlags special = ~(VkMemoryPropertyFlags)(LOCAL | MAPPABLE | CACHED);
    for (size_t i = 0; i < COUNT_OF(preferences); i++) {
        for (uint32_t type = 0; type < probe->memory.memoryTypeCount && type < VK_MAX_MEMORY_TYPES; type++) {
            VkMemoryType offered = probe->memory.memoryTypes[type];
            if (preferences[i].placement == placement && allowed >> type & 1 &&
                offered.heapIndex < VK_MAX_MEMORY_HEAPS &&
                (offered.propertyFlags & preferences[i].with) == preferences[i].with &&
                !(offered.propertyFlags & (preferences[i].without | special)))
                return type;
        }
    }
    probe_fail(probe, "no memory type suits a buffer on the %s", placement == ON_HOST ? "host" : "device");
}

static VkDeviceSize spare_in_type(Probe *probe, uint32_t type)
{
    uint32_t heap = probe->memory.memoryTypes[type].heapIndex;
    if (probe->target->api_version < API_VERSION(1, 1, 0) ||
        !sources_have(probe->target->sources, "VK_EXT_memory_budget"))
        return probe->memory.memoryHeaps[heap].size;
    VkPhysicalDeviceMemoryBudgetPropertiesEXT budget = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT};
    VkPhysicalDeviceMemoryProperties2 memory = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_PROPERTIES_2,
                                                &budget};
    ASK(probe, vkGetPhysicalDeviceMemoryProperties2, &memory);
    return budget.heapBudget[heap] > budget.heapUsage[heap] ? budget.heapBudget[heap] - budget.heapUsage[heap]
                                                            : 0;
}

VkDeviceSize probe_spare_memory(Probe *probe, Placement placement)
{
    uint32_t allowed = probe_buffer_memory_types(probe, VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    return spare_in_type(probe, choose_memory_type(probe, placement, allowed));
}

static VkBuffer create_buffer(Probe *probe, BufferRequest request, VkMemoryRequirements *needs)
{
    VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, request.chain, .size = request.size,
                               .usage = request.usage};
    VkBuffer buffer = CREATE(probe, Buffer, &info);
    CALL(probe, vkGetBufferMemoryRequirements, probe->device, buffer, needs);
    return buffer;
}

uint32_t probe_buffer_memory_types(Probe *probe, VkBufferUsageFlags usage)
{
    VkMemoryRequirements needs = {0};
    create_buffer(probe, (BufferRequest){.size = MIB, .usage = usage}, &needs);
    return needs.memoryTypeBits;
}

static VkDeviceMemory allocate(Probe *probe, VkDeviceSize size, uint32_t type, bool is_addressed)
{
    if (size > PROBE_MEMORY_LIMIT - probe->allocated)
        probe_unsupported(probe, "needs more than the %d MiB that a probe may take",
                          PROBE_MEMORY_LIMIT / MIB);
    VkDeviceSize spare = spare_in_type(probe, type);
    if (size > spare)
        probe_unsupported(probe, "needs %" PRIu64 " bytes of free memory, and the budget leaves %" PRIu64,
                          size, spare);
    VkMemoryAllocateFlagsInfo flags = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                       .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, is_addressed ? &flags : NULL, size,
                                 type};
    VkDeviceMemory memory = VK_NULL_HANDLE;
    MUST(probe, vkAllocateMemory, probe->device, &info, NULL, &memory);
    probe_own(probe, "vkFreeMemory", (AnyObject)memory);
    probe->allocated += size;
    return memory;
}

static VkDeviceAddress address_of(Probe *probe, VkBuffer buffer)
{
    VkBufferDeviceAddressInfo info = {VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, .buffer = buffer};
    VkDeviceAddress address = probe->target->api_version >= API_VERSION(1, 2, 0)
                                  ? CALL(probe, vkGetBufferDeviceAddress, probe->device, &info)
                                  : CALL(probe, vkGetBufferDeviceAddressKHR, probe->device, &info);
    if (!address)
        probe_fail(probe, "vkGetBufferDeviceAddress returned 0");
    return address;
}

Buffer probe_buffer(Probe *probe, BufferRequest request)
{
    VkMemoryRequirements needs = {0};
    Buffer buffer = {create_buffer(probe, request, &needs), request.size};
    uint32_t allowed = needs.memoryTypeBits & (request.memory_types ? request.memory_types : UINT32_MAX);
    bool is_addressed = request.usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
    VkDeviceMemory memory =
        allocate(probe, needs.size, choose_memory_type(probe, request.placement, allowed), is_addressed);
    MUST(probe, vkBindBufferMemory, probe->device, buffer.handle, memory, 0);
    if (is_addressed)
        buffer.address = address_of(probe, buffer.handle);
    if (request.placement == ON_HOST)
        MUST(probe, vkMapMemory, probe->device, memory, 0, request.size, 0, &buffer.mapped);
    return buffer;
}

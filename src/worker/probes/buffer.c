// Buffers, each in an allocation of its own, within the probe's allowance.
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
        for (uint32_t type = 0; type < probe->target->memory.memoryTypeCount && type < VK_MAX_MEMORY_TYPES;
             type++) {
            VkMemoryType offered = probe->target->memory.memoryTypes[type];
            if (preferences[i].placement == placement && allowed >> type & 1 &&
                offered.heapIndex < VK_MAX_MEMORY_HEAPS &&
                (offered.propertyFlags & preferences[i].with) == preferences[i].with &&
                !(offered.propertyFlags & (preferences[i].without | special)))
                return type;
        }
    }
    probe_fail(probe, "no memory type suits a buffer on the %s", placement == ON_HOST ? "host" : "device");
}

uint32_t probe_main_heap(Probe *probe)
{
    return probe->target->memory.memoryTypes[choose_memory_type(probe, ON_DEVICE, UINT32_MAX)].heapIndex;
}

uint32_t probe_heap_for(Probe *probe, Placement placement)
{
    uint32_t allowed = probe_buffer_memory_types(probe, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
    return probe->target->memory.memoryTypes[choose_memory_type(probe, placement, allowed)].heapIndex;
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

static Allocation allocate(Probe *probe, BufferRequest request, VkMemoryRequirements needs)
{
    uint32_t allowed = needs.memoryTypeBits & OR_ELSE(request.memory_types, UINT32_MAX);
    uint32_t type = choose_memory_type(probe, request.placement, allowed);
    uint32_t heap = probe->target->memory.memoryTypes[type].heapIndex;
    if (needs.size > probe->allowance[heap])
        probe_skip(
            probe, "needs %" PRIu64 " KiB, and may take %" PRIu64 " more of the %" PRIu64 " that are free",
            (needs.size + 1023) / 1024, probe->allowance[heap] / 1024, probe->free_memory[heap] / 1024);
    VkMemoryAllocateFlagsInfo flags = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                       .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    bool is_addressed = request.usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
    VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, is_addressed ? &flags : NULL,
                                 needs.size, type};
    Allocation memory = {0};
    VkResult result = CALL(probe, vkAllocateMemory, probe->device, &info, NULL, &memory.handle);
    if (result == VK_ERROR_OUT_OF_DEVICE_MEMORY || result == VK_ERROR_OUT_OF_HOST_MEMORY) {
        if (request.is_optional)
            return (Allocation){0};
        probe_skip_for_memory(probe, "vkAllocateMemory", result);
    }
    probe_check(probe, "vkAllocateMemory", result);
    probe_own(probe, "vkFreeMemory", (AnyObject)memory.handle);
    probe->allowance[heap] -= needs.size;
    if (request.placement == ON_HOST)
        MUST(probe, vkMapMemory, probe->device, memory.handle, 0, needs.size, 0, &memory.mapped);
    return memory;
}

Allocation probe_allocate(Probe *probe, Placement placement, VkMemoryRequirements needs)
{
    return allocate(probe, (BufferRequest){placement}, needs);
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
    Allocation memory = allocate(probe, request, needs);
    if (!memory.handle)
        return (Buffer){0};
    MUST(probe, vkBindBufferMemory, probe->device, buffer.handle, memory.handle, 0);
    if (request.usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT)
        buffer.address = address_of(probe, buffer.handle);
    buffer.mapped = memory.mapped;
    return buffer;
}

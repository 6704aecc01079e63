// How much memory is free, and how much of that a probe may take.
#include <inttypes.h>

#include "worker/probes/harness.h"

enum { SHARE_OF_FREE = 8 };

bool probe_knows_budget(const Probe *probe)
{
    return probe->target->api_version >= API_VERSION(1, 1, 0) &&
           sources_have(&probe->session->sources, "VK_EXT_memory_budget");
}

// Without a budget, a heap is taken to be empty.
static void read_free_memory(Probe *probe)
{
    VkPhysicalDeviceMemoryBudgetPropertiesEXT budget = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT};
    VkPhysicalDeviceMemoryProperties2 memory = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_PROPERTIES_2,
                                                &budget};
    for (size_t heap = 0; heap < VK_MAX_MEMORY_HEAPS; heap++)
        budget.heapBudget[heap] = probe->target->memory.memoryHeaps[heap].size;
    if (probe_knows_budget(probe))
        ASK(probe, vkGetPhysicalDeviceMemoryProperties2, &memory);
    for (size_t heap = 0; heap < VK_MAX_MEMORY_HEAPS; heap++) {
        VkDeviceSize all = budget.heapBudget[heap], used = budget.heapUsage[heap];
        probe->free_memory[heap] = all > used ? all - used : 0;
    }
}

void probe_allow_memory(Probe *probe, VkDeviceSize limit)
{
    read_free_memory(probe);
    for (size_t heap = 0; heap < VK_MAX_MEMORY_HEAPS; heap++) {
        VkDeviceSize share = probe->free_memory[heap] / SHARE_OF_FREE;
        probe->allowance[heap] = share < limit ? share : limit;
    }
}

uint32_t probe_main_heap(const Probe *probe)
{
    const VkPhysicalDeviceMemoryProperties *memory = &probe->target->memory;
    uint32_t largest = 0;
    VkDeviceSize size = 0;
    for (uint32_t i = 0; i < memory->memoryHeapCount && i < VK_MAX_MEMORY_HEAPS; i++)
        if (memory->memoryHeaps[i].flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT &&
            memory->memoryHeaps[i].size > size)
            size = memory->memoryHeaps[largest = i].size;
    return largest;
}

static double share_that_is_free(const Probe *probe)
{
    uint32_t heap = probe_main_heap(probe);
    return (double)probe->free_memory[heap] /
           (double)OR_ELSE(probe->target->memory.memoryHeaps[heap].size, 1);
}

// A desktop holds less than a quarter. Where memory is the system's, what is taken says nothing of the GPU.
bool probe_card_is_in_use(const Probe *probe)
{
    return probe->target->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU &&
           share_that_is_free(probe) < 0.75;
}

void probe_need_room(Probe *probe, VkDeviceSize bytes, const char *purpose)
{
    read_free_memory(probe);
    VkDeviceSize spare = probe->free_memory[probe_main_heap(probe)];
    // A driver fits its own needs to a card that is merely small.
    if (spare < bytes && share_that_is_free(probe) < 0.25)
        probe_skip(probe, "only %" PRIu64 " MiB of memory is free: %s", spare / MIB, purpose);
}

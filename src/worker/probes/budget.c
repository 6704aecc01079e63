// How much memory is free, and how much of that a probe may take.
#include <inttypes.h>

#include "worker/probes/harness.h"

enum { SHARE_OF_FREE = 8 };

// False if the driver gives no budget. A budget must not be zero, so a list of zeroes is none.
static bool ask_budget(Probe *probe, VkPhysicalDeviceMemoryBudgetPropertiesEXT *budget)
{
    if (probe->target->api_version >= API_VERSION(1, 1, 0) &&
        sources_have(&probe->session->sources, "VK_EXT_memory_budget"))
        ASK(probe, vkGetPhysicalDeviceMemoryProperties2,
            &(VkPhysicalDeviceMemoryProperties2){VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_PROPERTIES_2,
                                                 budget});
    for (size_t heap = 0; heap < VK_MAX_MEMORY_HEAPS; heap++)
        if (budget->heapBudget[heap])
            return true;
    return false;
}

// Without a budget, a heap is taken to be empty. Even with one, a heap in the system's memory may promise
// more than the system has: https://github.com/GpuZelenograd/memtest_vulkan/issues/66
static void read_free_memory(Probe *probe)
{
    VkPhysicalDeviceMemoryBudgetPropertiesEXT budget = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT};
    probe->has_budget = ask_budget(probe, &budget);
    const ProbedMemory *known = &probe->target->known_memory;
    for (size_t i = 0; i < VK_MAX_MEMORY_HEAPS; i++) {
        VkMemoryHeap heap = probe->target->memory.memoryHeaps[i];
        VkDeviceSize all = budget.heapBudget[i], left = all - smaller(all, budget.heapUsage[i]);
        left = probe->has_budget ? smaller(left, heap.size) : heap.size;
        bool is_in_host = known->is_shared || !(heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT);
        probe->free_memory[i] =
            is_in_host && known->host_free_bytes ? smaller(left, known->host_free_bytes) : left;
    }
}

void probe_allow_memory(Probe *probe, VkDeviceSize limit)
{
    read_free_memory(probe);
    for (size_t heap = 0; heap < VK_MAX_MEMORY_HEAPS; heap++)
        probe->allowance[heap] = smaller(probe->free_memory[heap] / SHARE_OF_FREE, limit);
}

static double share_that_is_free(Probe *probe)
{
    uint32_t heap = probe_main_heap(probe);
    return (double)probe->free_memory[heap] /
           (double)OR_ELSE(probe->target->memory.memoryHeaps[heap].size, 1);
}

// A desktop holds less than a quarter. Where memory is the system's, what is taken says nothing of the GPU.
bool probe_card_is_in_use(Probe *probe)
{
    return !probe->target->known_memory.is_shared && share_that_is_free(probe) < 0.75;
}

void probe_need_room(Probe *probe, VkDeviceSize bytes, const char *purpose)
{
    read_free_memory(probe);
    VkDeviceSize spare = probe->free_memory[probe_main_heap(probe)];
    // A driver fits its own needs to a card that is merely small.
    if (spare < bytes && share_that_is_free(probe) < 0.25)
        probe_skip(probe, "only %" PRIu64 " MiB of memory is free: %s", spare / MIB, purpose);
}

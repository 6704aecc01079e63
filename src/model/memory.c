#include "model/memory.h"

#include "base/strings.h"

LocalMemory local_memory_of(Draft *memory, const char *vendor, const char *type)
{
    bool are_disjoint = equals(vendor, "AMD") || (equals(vendor, "Intel") && equals(type, "discrete"));
    Draft *budgets = DRAFT_AT(memory, "VkPhysicalDeviceMemoryBudgetPropertiesEXT");
    LocalMemory local = {0};
    DRAFT_EACH (heap, DRAFT_AT(memory, "memoryHeaps")) {
        uint64_t size = DRAFT_UINT(heap, "size");
        if (!draft_has_string(DRAFT_AT(heap, "flags"), "VK_MEMORY_HEAP_DEVICE_LOCAL_BIT") ||
            (!are_disjoint && size <= local.total))
            continue;
        if (size >> 48)
            return (LocalMemory){.is_senseless = true};
        uint64_t budget =
            yyjson_mut_get_uint(yyjson_mut_arr_get(DRAFT_AT(budgets, "heapBudget"), heap_at.idx - 1));
        local.total = size + (are_disjoint ? local.total : 0);
        local.free = budget + (are_disjoint ? local.free : 0);
        local.has_budget |= budget;
    }
    return local;
}

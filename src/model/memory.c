// Vulkan does not say whether two device-local heaps are the same memory. Most drivers give one main heap,
// and any other is a window onto it. AMD's, and Intel's for its cards, carve the window out of the main one.
#include "model/memory.h"

#include "base/numbers.h"
#include "base/strings.h"
#include "registry.h"

enum {
    SMALL_BAR_BYTES = 256 << 20, // what the CPU sees of a card without resizable BAR
    ADDRESS_BITS = 48,           // no machine has more memory than these reach
};

// In rising order of their claim to be the main heap.
typedef enum {
    HEAP_SPECIAL, // no memory type of it is for ordinary use
    HEAP_MAPPABLE,
    HEAP_PRIVATE, // it has a type that the CPU cannot map
} HeapUse;

typedef struct {
    uint64_t size, free;
    HeapUse use;
} Heap;

static HeapUse use_of_heap(Draft *types, size_t index)
{
    HeapUse use = HEAP_SPECIAL;
    DRAFT_EACH (type, types) {
        Draft *flags = DRAFT_AT(type, "propertyFlags");
        if (DRAFT_UINT(type, "heapIndex") != index ||
            draft_has_string(flags, "VK_MEMORY_PROPERTY_PROTECTED_BIT"))
            continue;
        if (!draft_has_string(flags, "VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT"))
            return HEAP_PRIVATE;
        use = HEAP_MAPPABLE;
    }
    return use;
}

static uint64_t free_in_heap(Draft *budgets, size_t index, uint64_t size)
{
    uint64_t budget = yyjson_mut_get_uint(yyjson_mut_arr_get(DRAFT_AT(budgets, "heapBudget"), index));
    uint64_t usage = yyjson_mut_get_uint(yyjson_mut_arr_get(DRAFT_AT(budgets, "heapUsage"), index));
    uint64_t left = budget > usage ? budget - usage : 0;
    return left < size ? left : size;
}

// A budget must not be zero, so a list of zeroes was never filled in.
static bool has_budget(Draft *budgets)
{
    DRAFT_EACH (budget, DRAFT_AT(budgets, "heapBudget"))
        if (yyjson_mut_get_uint(budget))
            return true;
    return false;
}

static bool splits_heaps(Draft *summary)
{
    const char *vendor = DRAFT_STRING(summary, "vendor");
    return equals(vendor, "AMD") ||
           (equals(vendor, "Intel") && equals(DRAFT_STRING(summary, "type"), "discrete"));
}

// With resizable BAR, AMD's Windows driver may give the whole card again: https://vulkan.gpuinfo.org, report
// 17853. RADV never does, though its window, a power of two, may be half the card.
static bool repeats_main_heap(const Heap *heap, const Heap *main_heap, Draft *summary)
{
    bool is_radv_window = equals(DRAFT_STRING(summary, "driver"), "radv") && count_bits(heap->size) == 1;
    return main_heap->use == HEAP_PRIVATE && main_heap->size > SMALL_BAR_BYTES &&
           heap->size >= main_heap->size && equals(DRAFT_STRING(summary, "type"), "discrete") &&
           !is_radv_window;
}

LocalMemory local_memory_of(Draft *memory, Draft *summary)
{
    Draft *budgets = DRAFT_AT(memory, "VkPhysicalDeviceMemoryBudgetPropertiesEXT");
    Heap heaps[VK_MAX_MEMORY_HEAPS], *end = heaps, *main_heap = heaps;
    DRAFT_EACH (heap, DRAFT_AT(memory, "memoryHeaps")) {
        size_t index = heap_at.idx - 1;
        uint64_t size = DRAFT_UINT(heap, "size");
        if (!draft_has_string(DRAFT_AT(heap, "flags"), "VK_MEMORY_HEAP_DEVICE_LOCAL_BIT"))
            continue;
        if (size >> ADDRESS_BITS)
            return (LocalMemory){.is_impossible = true};
        if (!yyjson_mut_is_uint(DRAFT_AT(heap, "size")) || end == heaps + COUNT_OF(heaps))
            return (LocalMemory){0};
        *end = (Heap){size, free_in_heap(budgets, index, size),
                      use_of_heap(DRAFT_AT(memory, "memoryTypes"), index)};
        if (end->use > main_heap->use || (end->use == main_heap->use && size > main_heap->size))
            main_heap = end;
        end++;
    }
    if (end == heaps)
        return (LocalMemory){0};

    LocalMemory local = {main_heap->size, main_heap->free, has_budget(budgets)};
    for (const Heap *heap = heaps; heap < end && splits_heaps(summary); heap++) {
        if (heap == main_heap)
            continue;
        if (repeats_main_heap(heap, main_heap, summary))
            return (LocalMemory){heap->size, heap->free, local.has_budget};
        local.total += heap->size;
        local.free += heap->free;
    }
    return local;
}

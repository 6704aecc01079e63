// Vulkan does not say whether two device-local heaps are the same memory. Most drivers give one main heap,
// and any other is a window onto it. AMD's, and Intel's for its cards, carve the window out of the main one.
#include "model/memory.h"

#include "base/numbers.h"
#include "base/strings.h"
#include "model/summary.h"
#include "registry.h"

static const uint64_t GIB = UINT64_C(1) << 30;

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

static bool is_local(Draft *heap)
{
    return draft_has_string(DRAFT_AT(heap, "flags"), "VK_MEMORY_HEAP_DEVICE_LOCAL_BIT");
}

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

// Android's emulators cut every heap down to 2 GiB: kMaxSafeHeapSize in https://github.com/google/gfxstream.
// A real card of that size does not have exactly as much system memory beside it.
static bool is_capped(Draft *heaps, const Heap *main_heap)
{
    bool has_capped_system_heap = false;
    DRAFT_EACH (heap, heaps) {
        if (DRAFT_UINT(heap, "size") > 2 * GIB)
            return false;
        has_capped_system_heap |= !is_local(heap) && DRAFT_UINT(heap, "size") == 2 * GIB;
    }
    return has_capped_system_heap && main_heap->size == 2 * GIB;
}

LocalMemory local_memory_of(Draft *memory, Draft *summary)
{
    Draft *budgets = DRAFT_AT(memory, "VkPhysicalDeviceMemoryBudgetPropertiesEXT");
    Heap heaps[VK_MAX_MEMORY_HEAPS], *end = heaps, *main_heap = heaps;
    DRAFT_EACH (heap, DRAFT_AT(memory, "memoryHeaps")) {
        size_t index = heap_at.idx - 1;
        uint64_t size = DRAFT_UINT(heap, "size");
        if (!is_local(heap))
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

    LocalMemory local = {main_heap->size, main_heap->free, has_budget(budgets),
                         .is_capped = is_capped(DRAFT_AT(memory, "memoryHeaps"), main_heap)};
    for (const Heap *heap = heaps; heap < end && !local.is_capped && splits_heaps(summary); heap++) {
        if (heap == main_heap)
            continue;
        if (repeats_main_heap(heap, main_heap, summary))
            return (LocalMemory){heap->size, heap->free, local.has_budget};
        local.total += heap->size;
        local.free += heap->free;
    }
    return local;
}

// Parts of the names of integrated GPUs that a driver may give another type. The numbers are reports at
// https://vulkan.gpuinfo.org.
static const struct {
    const char *part;
    bool may_name_a_card; // so it counts only for a virtual device
} INTEGRATED[] = {
    {"PowerVR Rogue"}, // 5796 and 8724 are discrete
    {"RADV CARRIZO"},  // 2328 is discrete
    // An emulator calls whatever it runs on virtual.
    {"HD Graphics"},               // 11766
    {"RADV RENOIR"},               // 31224
    {"Radeon(TM) Graphics", true}, // 26712
    {"Radeon(TM) Vega", true},
    {"RADV RAVEN"},
    {"RADV REMBRANDT"},
    {"RADV VANGOGH"},
    {"RADV PHOENIX"},
    {"Iris(R)", true},
    {"Apple M"},
    {"Adreno"},
    {"Mali-"},
};

bool shares_system_memory(Draft *summary)
{
    const char *type = DRAFT_STRING(summary, "type"), *name = OR_ELSE(DRAFT_STRING(summary, "name"), "");
    for (size_t i = 0; i < COUNT_OF(INTEGRATED); i++)
        if (strstr(name, INTEGRATED[i].part) && (!INTEGRATED[i].may_name_a_card || equals(type, "virtual")))
            return true;
    return is_software_type(type) || equals(type, "integrated");
}

// With HBCC turned on, AMD's Windows driver adds system memory to the heap of these cards, and does not say
// how much: reports 9702 and 15372. Their own is a power of two, less a little that the driver keeps.
static bool borrows_system_memory(uint64_t total, const char *name)
{
    static const char *const WITH_HBCC[] = {"Vega", "Radeon VII", "Pro WX 8200", "Pro WX 9100"};
    uint64_t fitted = 8 * GIB;
    if (total <= fitted || total >> ADDRESS_BITS)
        return false;
    while (fitted < total)
        fitted *= 2;
    for (size_t i = 0; i < COUNT_OF(WITH_HBCC); i++)
        if (strstr(name, WITH_HBCC[i]))
            return fitted - total > SMALL_BAR_BYTES;
    return false;
}

bool is_size_of_card(LocalMemory memory, Draft *summary)
{
    return memory.total && !memory.is_capped &&
           !borrows_system_memory(memory.total, OR_ELSE(DRAFT_STRING(summary, "name"), ""));
}

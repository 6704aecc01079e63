// How much memory a device has, worked out from its heaps and their memory types.
#pragma once

#include "base/json.h"

typedef struct {
    uint64_t total; // device-local bytes; 0 if unknown
    uint64_t free;
    bool has_budget;    // else `free` is unknown
    bool is_impossible; // a heap's size cannot be true
    bool is_capped;     // an emulator has cut the heaps down, so the card may have any more
} LocalMemory;

// `memory` and `summary` are a device's sections. Of the summary it reads `vendor`, `type` and `driver`.
LocalMemory local_memory_of(Draft *memory, Draft *summary);

// Whether its device-local memory is the system's, by the summary's `type` and `name`.
bool shares_system_memory(Draft *summary);
// For a card: whether `memory.total` is what is on it.
bool is_size_of_card(LocalMemory memory, Draft *summary);

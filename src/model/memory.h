// How much memory a device has, worked out from its heaps.
#pragma once

#include "base/json.h"

typedef struct {
    uint64_t total; // device-local bytes; 0 if unknown
    uint64_t free;
    bool has_budget;   // else `free` is unknown
    bool is_senseless; // a heap's size cannot be true
} LocalMemory;

// `memory` is a device's section of that name. `vendor` and `type` are as in its summary.
LocalMemory local_memory_of(Draft *memory, const char *vendor, const char *type);

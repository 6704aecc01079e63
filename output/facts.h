// What a device is, in a few labelled lines. The summary prints them, and the page opens on them.
#pragma once

#include "base/vector.h"
#include "model/view.h"
#include "printer.h"

typedef struct {
    const char *text;
    Style style;
} Phrase;

typedef struct {
    const char *label;
    VECTOR(Phrase) phrases;
} Fact;

typedef VECTOR(Fact) Facts;

// Driver, memory, headline capabilities, and the vendors' structs that it has. Nothing of identity.
Facts device_facts(Arena *arena, const DeviceView *device);
// Such as "79.1 GiB free", or NULL.
const char *free_memory_text(Arena *arena, Json *device);
// Where the card sits: address, PCIe link, NUMA node and LUID, as far as they are known.
Names device_location(Arena *arena, Json *report, Json *device);
// System, kernel, architecture and loader, as far as they are known.
Names host_facts(Arena *arena, Json *report);

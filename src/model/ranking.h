// Which device is the better one to use, for `pick` and `--device best`.
#pragma once

#include "model/gpus.h"

enum { DEVICE_TYPE_COUNT = 5 };
// What a summary's `type` can be, the best first.
extern const char *const DEVICE_TYPES[DEVICE_TYPE_COUNT];

typedef VECTOR(const PlacedDevice *) RankedDevices;

// All of them, the best first: discrete before integrated, then by free memory, then in the report's order.
// The devices of one GPU stand together, with its preferred one in front.
RankedDevices rank_devices(Arena *arena, const GpuInventory *inventory);
// Why no program should be sent to it, whatever the program needs; or NULL.
const char *why_unusable(Arena *arena, const PlacedDevice *placed);
// Why `loser` ranks after `winner`.
const char *why_ranked_after(Arena *arena, const PlacedDevice *loser, const PlacedDevice *winner);

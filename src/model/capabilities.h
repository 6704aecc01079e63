// A device, or what many devices have in common, in the layout of a Vulkan Profiles capability block:
// `extensions`, `features`, `properties`, `formats`, `queueFamiliesProperties` and `videoProfiles`.
// Values are spelled as in a report; formats/profile_export.h turns a block into a file that Khronos's tools
// read.
#pragma once

#include "model/view.h"

typedef struct {
    Json *block;
    uint32_t api_version; // packed
    Precision precision;  // the roughest of the numbers in it
} Capabilities;

// All that is known of the device, but for its identity and what varies. The device passes it.
// It shares its strings with the report.
Capabilities capabilities_of(Arena *arena, const DeviceView *view);

// The part of `ground` that this device also meets. Start from capabilities_of the first device, and pass
// every device through here, the first too. Sort the devices first: their order can change which queue
// families remain. The result points into neither argument, so two arenas can take turns.
Capabilities common_capabilities(Arena *arena, Capabilities ground, const DeviceView *view);

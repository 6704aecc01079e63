// Documents in Khronos's Vulkan Profiles schema, each with one profile.
//
// The profile's block holds only what a better device also meets, as Khronos's library judges it. The rest
// stands under the document's key `capsdump`, which Khronos's tools pass over:
//   requires   a further block, of the limits that vk.xml has backwards or without a direction, and of what
//              Khronos's generator would refuse
//   describes  of a single device: whole sections, with its name, false features and exact values
//   queries    its answers about video, as in a report
//   loses      its `source.loses`, for when it is read back
#pragma once

#include "model/capabilities.h"

// With no GPU that programs see, the first device; NULL with no device.
const DeviceView *first_gpu(Arena *arena, Json *report);
// For a NULL device, a document without a profile. It shares its strings with the report.
Json *device_profile(Arena *arena, const DeviceView *view);
// `label` is any text; the profile's name is made from it.
Json *fleet_profile(Arena *arena, const char *label, const char *description, Capabilities capabilities);

// For reading a device's document back as a report: the same, with the `describes` sections in its block.
Json *profile_as_described(Arena *arena, Json *document);

// Documents in Khronos's Vulkan Profiles schema, each with one profile.
#pragma once

#include "model/capabilities.h"

// With no GPU, the first software renderer; NULL with no device.
const DeviceView *first_gpu(Arena *arena, Json *report);
// For a NULL device, a document without a profile.
Json *device_profile(Arena *arena, const DeviceView *view);
// `label` is any text; the profile's name is made from it.
Json *fleet_profile(Arena *arena, const char *label, const char *description, Capabilities capabilities);

// Whether a device meets a Vulkan profile. docs/checking.md has the rules.
#pragma once

#include "model/requirements.h"
#include "query/footprint.h"
#include "query/unmet.h"

CheckResult check_vulkan_profile(Arena *arena, const VulkanProfile *profile, const DeviceView *view);
// What it lacks of the blocks that the profile can do without.
UnmetList unmet_optionals(Arena *arena, const VulkanProfile *profile, const DeviceView *view);
Footprint vulkan_profile_footprint(const VulkanProfile *profile);

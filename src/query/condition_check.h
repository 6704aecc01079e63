// Whether a device meets one condition of a Vulkan profile: an extension, a feature, a limit, a format…
#pragma once

#include "model/requirements.h"
#include "query/footprint.h"
#include "query/unmet.h"

// For one device. Set the first two and leave the rest zeroed.
typedef struct {
    Arena *arena;
    const DeviceView *view;
    Reading video_profiles; // worked out for the first condition that needs them
    bool has_read_video;
} ConditionChecker;

// The verdict is a pass if the condition is met. It may be of any kind but CONDITION_API_VERSION.
Unmet check_condition(ConditionChecker *checker, const Condition *condition);
Footprint condition_footprint(const Condition *condition);

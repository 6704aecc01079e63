// A device's video queries, as the `videoProfiles` of a Vulkan Profiles file.
#pragma once

#include "model/limit.h"

// Of the members of a VkVideoProfileInfoKHR; NULL if the registry lacks it.
const VideoCodec *video_codec_of(Draft *info);
// Such as "Main 10", by the codec's own struct among these; NULL if the registry lacks it.
const char *video_profile_name(const VideoCodec *codec, Draft *structs);

// A list of {"profile", "capabilities", "formats"}. The last two are null where a query failed.
// It shares its keys with the report.
Reading video_profiles_of(Arena *arena, const DeviceView *view);
// Whether those profiles meet one required entry: at least one is of the kind that its `profile` describes,
// and all of that kind have its capabilities and formats. `short_one` is set to a profile that does not.
Verdict video_profiles_meet(const DeviceView *view, Json *offered, Json *required, Json **short_one);

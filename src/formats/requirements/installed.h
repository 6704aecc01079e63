// The profiles that distributions and the Vulkan SDK install.
#pragma once

#include "base/error.h"
#include "base/vector.h"

// Whether an argument is such as VP_KHR_roadmap_2024, and no file's name.
bool is_profile_name(const char *argument);
// The first installed file that defines this profile, or else is called so. The error says where it looked.
const char *find_installed_profile(Arena *arena, const char *name, Error *error);

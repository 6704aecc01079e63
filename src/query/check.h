// Requirements, from Vulkan Profiles files and --require, and whether a device meets them.
// Once loaded, requirements are read-only, so threads may share them.
#pragma once

#include "formats/requirements/profiles.h"
#include "query/expression.h"

typedef struct {
    Names files;             // Vulkan Profiles files, or the names of installed profiles
    Names profiles;          // the ones to check; none means all
    Names expressions;       // as --require takes them
    Json *report;            // if not NULL, expressions may also name keys that only this report has
    FileBytesList documents; // more Vulkan Profiles files, in memory
} RequirementSources;

typedef struct {
    const char *name;  // "--require" for the expressions, which make one profile, the last
    const char *label; // or NULL
    const char *file;  // or NULL
    const VulkanProfile *vulkan_profile;
    const Expression *expression; // in its place
} Profile;

typedef VECTOR(Profile) Profiles;

bool load_requirements(Arena *arena, RequirementSources sources, Profiles *profiles, Error *error);
Footprint profile_footprint(const Profile *profile);

// The result points into the profile and the report.
CheckResult check_device(Arena *arena, const Profile *profile, const DeviceView *view);

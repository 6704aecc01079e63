#include "query/check.h"

#include "query/profile_check.h"

bool load_requirements(Arena *arena, RequirementSources sources, Profiles *profiles, Error *error)
{
    VulkanProfiles from_files;
    *profiles = (Profiles){0};
    if (!read_vulkan_profiles(arena, (ProfileRequest){sources.files, sources.documents, sources.profiles},
                              &from_files, error))
        return false;
    FOR_EACH (profile, from_files)
        PUSH(arena, *profiles, {profile->name, profile->label, file_label(profile->path), profile});
    if (!sources.expressions.count)
        return true;
    Error cause;
    const Expression *all = parse_expressions(arena, sources.expressions, sources.report, &cause);
    if (!all)
        return fail(error, "--require %s", cause.message);
    return PUSH(arena, *profiles, {"--require", .expression = all});
}

Footprint profile_footprint(const Profile *profile)
{
    return profile->expression ? expression_footprint(profile->expression)
                               : vulkan_profile_footprint(profile->vulkan_profile);
}

CheckResult check_device(Arena *arena, const Profile *profile, const DeviceView *view)
{
    if (!profile->expression)
        return check_vulkan_profile(arena, profile->vulkan_profile, view);
    CheckResult result = {0};
    result.verdict = explain_expression(arena, profile->expression, view, &result.unmet);
    if (result.unmet.count == 1)
        result.unmet.items[0].blocks_alone = true;
    return result;
}

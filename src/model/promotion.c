#include "model/promotion.h"

#include <stdio.h>

#include "base/strings.h"

#define AGGREGATE_PREFIX "VkPhysicalDeviceVulkan"

Field field_named(const char *structure, const char *member)
{
    const StructInfo *info = registry_struct(structure);
    const MemberInfo *found = struct_member(info, member);
    return found ? (Field){info, found} : (Field){0};
}

bool is_aggregate(const StructInfo *structure)
{
    return starts_with(structure->name, AGGREGATE_PREFIX "1");
}

static bool holds_features(const StructInfo *structure)
{
    return ends_with(structure->name, "Features");
}

static const StructInfo *root_of(const StructInfo *structure)
{
    return registry_struct(holds_features(structure) ? "VkPhysicalDeviceFeatures2"
                                                     : "VkPhysicalDeviceProperties2");
}

// The minor number of the core version that defines it, or 0.
static uint32_t core_minor(const StructInfo *structure)
{
    for (const Provider *provider = structure->providers; provider && provider->name_at; provider++) {
        const Source *source = &registry_sources[provider->sources[0]];
        if (source->kind == SOURCE_CORE)
            return API_MINOR(source->version);
    }
    return 0;
}

const StructInfo *aggregate_of(const StructInfo *single)
{
    uint32_t minor = core_minor(single);
    if (!minor || is_aggregate(single) || !struct_extends(single, root_of(single)))
        return NULL;
    char name[64];
    snprintf(name, sizeof name, AGGREGATE_PREFIX "1%u%s", minor,
             holds_features(single) ? "Features" : "Properties");
    return registry_struct(name);
}

// The aggregate of 1.1 puts "subgroup" before the names of VkPhysicalDeviceSubgroupProperties.
static bool is_repeated_as(Field single, const MemberInfo *repeated)
{
    static const char PREFIX[] = "subgroup";
    return equals(single.member->name, repeated->name) ||
           (starts_with(repeated->name, PREFIX) &&
            equals(single.structure->name, "VkPhysicalDeviceSubgroupProperties") &&
            equals_in_any_case(repeated->name + strlen(PREFIX), single.member->name));
}

static Field in_aggregate(Field single)
{
    const StructInfo *aggregate = aggregate_of(single.structure);
    for (size_t i = 0; aggregate && i < aggregate->member_count; i++)
        if (is_repeated_as(single, &aggregate->members[i]))
            return (Field){aggregate, &aggregate->members[i]};
    return (Field){0};
}

static Field in_single_struct(Field repeated)
{
    // By name, since the aggregates of 1.1 came with 1.2.
    uint32_t minor = (uint32_t)(repeated.structure->name[strlen(AGGREGATE_PREFIX "1")] - '0');
    for (const StructInfo *const *single = root_of(repeated.structure)->extenders; *single; single++) {
        if (core_minor(*single) != minor || is_aggregate(*single))
            continue;
        for (size_t i = 0; i < (*single)->member_count; i++) {
            Field candidate = {*single, &(*single)->members[i]};
            if (is_repeated_as(candidate, repeated.member))
                return candidate;
        }
    }
    return (Field){0};
}

Field promotion_twin(Field field)
{
    return is_aggregate(field.structure) ? in_single_struct(field) : in_aggregate(field);
}

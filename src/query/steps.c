#include "query/steps.h"

const char *find_in_any_case(Names words, const char *name)
{
    FOR_EACH (word, words)
        if (equals_in_any_case(*word, name))
            return *word;
    return NULL;
}

static const char *canonical_name(const char *step)
{
    for (size_t i = 0; starts_with_in_any_case(step, "vk") && i < registry_name_count; i++) {
        const RegistryName *known = &registry_names[i];
        if (!equals_in_any_case(NAME_OF(known), step))
            continue;
        if (known->kind == NAME_SOURCE)
            return registry_sources[known->index].name;
        if (known->kind == NAME_STRUCT)
            return registry_structs[known->index].name;
        if (known->kind == NAME_ENUMERANT)
            return registry_enumerants[known->index].name;
        if (known->kind == NAME_QUERY)
            return registry_queries[known->index].name;
    }
    return step;
}

Names steps_of(Arena *arena, const char *name)
{
    Names steps = split(arena, name, ".[]");
    FOR_EACH (step, steps)
        *step = canonical_name(*step);
    return steps;
}

const MemberInfo *member_at_step(const StructInfo *structure, const char *step)
{
    for (size_t i = 0; structure && i < structure->member_count; i++) {
        const MemberInfo *member = &structure->members[i];
        if (!member->is_count && (equals_in_any_case(member->name, step) ||
                                  (member->limit & LIMIT_STRUCT && equals(member->type_name, step))))
            return member;
    }
    return NULL;
}

Origin origin_of(const Provider *providers)
{
    Origin best = providers ? ORIGIN_VENDOR : ORIGIN_CORE;
    for (const Provider *provider = providers; provider && provider->name_at; provider++) {
        const Source *source = &registry_sources[provider->sources[0]];
        Origin origin = source->kind == SOURCE_CORE            ? ORIGIN_CORE
                        : starts_with(source->name, "VK_KHR_") ? ORIGIN_KHR
                        : starts_with(source->name, "VK_EXT_") ? ORIGIN_EXT
                                                               : ORIGIN_VENDOR;
        best = origin < best ? origin : best;
    }
    return best;
}

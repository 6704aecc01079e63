// From a name to what it means.
#include "query/lookup.h"

#include <ctype.h>

#include "model/headlines.h"
#include "model/summary.h"
#include "query/name_errors.h"
#include "query/spelling.h"
#include "query/steps.h"

static bool become_extension(Arena *arena, Lookup *lookup, const char *name)
{
    const Source *source = registry_source(name);
    bool of_instance = source && source->kind == SOURCE_INSTANCE_EXTENSION;
    *lookup = (Lookup){LOOKUP_EXTENSION, .extension = name};
    lookup->path = arena_printf(arena, "%sextensions.%s", of_instance ? "instance." : "", name);
    return true;
}

static bool become_member(Arena *arena, Lookup *lookup, const StructInfo *structure, Names steps)
{
    MemberPaths members = find_members(arena, structure, steps);
    if (!members.count)
        return false;
    *lookup = (Lookup){LOOKUP_MEMBER, members.items[0].path, .members = members};
    return PUSH(arena, lookup->location.ends, {members.items[0].member->structure, members.items[0].member});
}

static bool become_search(Arena *arena, Lookup *lookup, Location location)
{
    const char *anchor = join(arena, location.anchor, "."), *steps = join(arena, location.steps, ".");
    *lookup = (Lookup){LOOKUP_SEARCH,
                       arena_printf(arena, "%s%s%s", anchor, *anchor && *steps ? "." : "", steps), location};
    return true;
}

static bool resolve_headline(Arena *arena, Lookup *lookup, const char *name)
{
    const Headline *headline = headline_named(name);
    if (!headline)
        return false;
    if (headline->feature)
        return registry_struct(headline->feature_struct) &&
               become_member(arena, lookup, registry_struct(headline->feature_struct),
                             (Names){(const char **)&headline->feature, 1});
    become_extension(arena, lookup, headline->extension);
    return (lookup->is_headline = true);
}

// A vendor's property does not take a name such as `flags` from the core's heaps and queries.
static bool is_outclaimed(Arena *arena, const Lookup *member, Names steps)
{
    if (origin_of(member->members.items[0].field.structure->providers) != ORIGIN_VENDOR)
        return false;
    Locations others = locate(arena, steps);
    return others.count && location_origin(others.items) != ORIGIN_VENDOR;
}

static bool resolve_struct_or_member(Arena *arena, Lookup *lookup, Names steps)
{
    bool names_section =
        equals_in_any_case(steps.items[0], "features") || equals_in_any_case(steps.items[0], "properties");
    steps = steps_from(steps, names_section);
    if (!steps.count)
        return false;
    const StructInfo *named = registry_struct(steps.items[0]);
    const char *section = named ? section_of(named) : NULL;
    if (!section)
        return become_member(arena, lookup, NULL, steps) &&
               (names_section || !is_outclaimed(arena, lookup, steps));
    if (steps.count > 1)
        return become_member(arena, lookup, named, steps_from(steps, 1));
    *lookup = (Lookup){LOOKUP_STRUCT, arena_printf(arena, "%s.%s", section, named->name)};
    return PUSH(arena, lookup->location.ends, {named});
}

// The last step, if it is alone or follows only `extensions` or `instance.extensions`.
static const char *extension_step(Names steps)
{
    for (size_t i = 0; i + 1 < steps.count; i++)
        if (!equals_in_any_case(steps.items[i], "extensions") &&
            !equals_in_any_case(steps.items[i], "instance"))
            return NULL;
    return steps.items[steps.count - 1];
}

// By the registry and the report's format alone. `ties` is set if it could mean several things.
static bool resolve(Arena *arena, Lookup *lookup, const char *name, Locations *ties)
{
    Names steps = expand_list_name(arena, steps_of(arena, name));
    const Source *extension = registry_source(extension_step(steps));
    bool is_gpus = equals_in_any_case(name, "gpus");
    if (is_gpus || equals_in_any_case(name, "tosa")) {
        *lookup = is_gpus ? (Lookup){LOOKUP_GPUS, "gpus"} : (Lookup){LOOKUP_TOSA, "tosa"};
        return true;
    }
    if (extension && extension->kind != SOURCE_CORE)
        return become_extension(arena, lookup, extension->name);
    if (resolve_headline(arena, lookup, name) ||
        (!find_in_any_case(SUMMARY_FIELDS, name) && resolve_struct_or_member(arena, lookup, steps)))
        return true;
    *ties = locate(arena, steps);
    return ties->count == 1 && become_search(arena, lookup, ties->items[0]);
}

static bool resolve_with_prefix(Arena *arena, Lookup *lookup, const char *name)
{
    static const char *const PREFIXES[] = {"VK_FORMAT_", "VK_", "VkPhysicalDevice", "Vk"};
    for (size_t i = 0; i < COUNT_OF(PREFIXES); i++)
        if (resolve(arena, lookup, arena_printf(arena, "%s%s", PREFIXES[i], name), &(Locations){0}))
            return true;
    return false;
}

static bool has_steps(Arena *arena, Json *node, Names steps)
{
    StepSearch search = {arena, steps};
    search_steps(&search, node, NULL);
    FOR_EACH (match, search.matches)
        if (!is_only_a_gap(match))
            return true;
    return false;
}

static bool some_device_has(Arena *arena, Json *report, Names steps)
{
    JSON_EACH (device, JSON_AT(report, "devices"))
        if (!is_index(steps.items[0]) && has_steps(arena, device, steps))
            return true;
    return false;
}

// Such as VK_KHR_swapchain: a vendor's tag in capitals, then words in lower case.
static bool looks_like_extension(const char *name)
{
    if (!starts_with(name, "VK_"))
        return false;
    const char *tag = name + strlen("VK_"), *end = tag;
    while (isupper((unsigned char)*end))
        end++;
    return end > tag && *end == '_' && islower((unsigned char)end[1]);
}

// Drivers also list extensions that are newer than the registry, or in none.
static bool resolve_unregistered_extension(Arena *arena, Lookup *lookup, const char *name, Json *report)
{
    if (!looks_like_extension(name))
        return false;
    become_extension(arena, lookup, name);
    if (JSON_AT(report, "instance", "extensions", name))
        return true;
    JSON_EACH (device, JSON_AT(report, "devices"))
        if (JSON_AT(device, "extensions", name))
            return true;
    Names nearest = nearest_words(arena, name, known_words(arena));
    lookup->is_likely_mistyped = nearest.count;
    lookup->doubt = arena_printf(arena, "neither registry %s nor the report has this name%s",
                                 registry_version, did_you_mean(arena, nearest));
    return !nearest.count || !is_typo_of(name, nearest.items[0]);
}

const Lookup *lookup_resolve(Arena *arena, const char *name, Json *report, Error *error)
{
    if (!check_name_syntax(arena, name, error))
        return NULL;
    Lookup *lookup = ARENA_NEW(arena, Lookup);
    Locations ties = {0};
    if (resolve(arena, lookup, name, &ties))
        return check_machine_keys(arena, lookup, report, error) ? lookup : NULL;
    if (ties.count) {
        fail_as_ambiguous_name(arena, name, ties, error);
        return NULL;
    }
    Names steps = steps_of(arena, name);
    if (resolve_with_prefix(arena, lookup, name) ||
        resolve_unregistered_extension(arena, lookup, extension_step(steps), report))
        return lookup;
    // A later release's report has keys that this one does not know.
    if (some_device_has(arena, report, steps)) {
        become_search(arena, lookup, (Location){.reads = READS_ALL, .steps = steps});
        return lookup;
    }
    fail_as_unknown_name(arena, name, known_words(arena), "", error);
    return NULL;
}

const Lookup *lookup_resolve_in_row(Arena *arena, const Lookup *list, const char *name, Error *error)
{
    if (!check_name_syntax(arena, name, error))
        return NULL;
    Location location = list->location;
    location.steps = steps_of(arena, name);
    location.ends = declarations_below(arena, list->location.ends, location.steps);
    if (list->location.ends.count && !location.ends.count) {
        fail_as_unknown_name(arena, name, member_names_below(arena, list->location.ends), " in that list",
                             error);
        return NULL;
    }
    return arena_copy(arena, &(Lookup){LOOKUP_IN_ROW, join(arena, location.steps, "."), location},
                      sizeof(Lookup));
}

bool are_basic_names(Arena *arena, Names names)
{
    FOR_EACH (name, names) {
        Lookup lookup;
        if (!check_name_syntax(arena, *name, &(Error){0}) ||
            !resolve(arena, &lookup, *name, &(Locations){0}) ||
            !is_basic_footprint(lookup_footprint(&lookup)))
            return false;
    }
    return true;
}

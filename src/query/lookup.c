// From a name to what it means.
#include "query/lookup.h"

#include <ctype.h>

#include "model/headlines.h"
#include "model/summary.h"
#include "query/spelling.h"
#include "query/steps.h"

enum { LONGEST_NAME = 512, MOST_PLACES_SHOWN = 3 };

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
        if (match->reading.value || !match->row || !ends_with(match->path, "]"))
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

static bool is_well_formed(Arena *arena, const char *name, Error *error)
{
    if (strlen(name) > LONGEST_NAME || !name[strspn(name, ".[]")])
        return fail(error, "a name has from 1 to %d characters, which `%.40s` does not", LONGEST_NAME, name);
    const char *odd = name;
    while (isalnum((unsigned char)*odd) || (*odd && strchr("_-.[]", *odd)))
        odd++;
    if (*odd == '*' || *odd == '?') {
        const char *stem = arena_strndup(arena, name, (size_t)(odd - name));
        return fail(error, "`%s` cannot be a name: there are no patterns%s", name,
                    did_you_mean(arena, nearest_words(arena, stem, known_words(arena))));
    }
    return !*odd ||
           fail(error, "`%s` cannot be a name: %s", name,
                *odd == ',' ? "give each name by itself" : "names have letters, digits, _, -, . and [0]");
}

static bool fail_as_unknown(Arena *arena, const char *name, Names words, const char *where, Error *error)
{
    Names steps = steps_of(arena, name);
    size_t wrong = 0;
    while (wrong + 1 < steps.count &&
           (is_index(steps.items[wrong]) || find_in_any_case(words, steps.items[wrong])))
        wrong++;
    return fail(error, "nothing%s is called `%s`%s", where, name,
                did_you_mean(arena, nearest_words(arena, steps.items[wrong], words)));
}

static bool fail_as_ambiguous(Arena *arena, const char *name, Locations ties, Error *error)
{
    Names paths = {0};
    // Places with a short name first: they are the ones that people ask about.
    for (int is_long = 0; is_long < 2; is_long++)
        FOR_EACH (tie, ties) {
            const char *place = short_list_name(tie->anchor.items[tie->anchor.count - 1]);
            if (paths.count < MOST_PLACES_SHOWN && starts_with(place, "vk") == is_long)
                PUSH(arena, paths, arena_printf(arena, "%s.%s", place, name));
        }
    return fail(error, "`%s` is ambiguous; name its place too, as in %s", name, join(arena, paths, " or "));
}

static void add_keys(Arena *arena, Names *keys, Json *node)
{
    JSON_EACH (item, node)
        add_keys(arena, keys, item);
    JSON_EACH_KEY (key, member, node) {
        PUSH(arena, *keys, key);
        add_keys(arena, keys, member);
    }
}

// The registry has no say in the host's keys, so only the report can show that one is mistyped.
static bool is_spelled_as_in_report(Arena *arena, const Lookup *lookup, Json *report, Error *error)
{
    const Location *location = &lookup->location;
    if (!location->is_machines || names_contain(location->steps, "environment"))
        return true;
    Names keys = {0};
    add_keys(arena, &keys, JSON_AT(report, location->anchor.items[0]));
    FOR_EACH (step, location->steps) {
        if (is_index(*step) || find_in_any_case(keys, *step) || starts_with(*step, "VK_"))
            continue;
        Names nearest = nearest_words(arena, *step, keys);
        if (nearest.count && is_typo_of(*step, nearest.items[0]))
            return fail(error, "nothing is called `%s`%s", lookup->path, did_you_mean(arena, nearest));
    }
    return true;
}

const Lookup *lookup_resolve(Arena *arena, const char *name, Json *report, Error *error)
{
    if (!is_well_formed(arena, name, error))
        return NULL;
    Lookup *lookup = ARENA_NEW(arena, Lookup);
    Locations ties = {0};
    if (resolve(arena, lookup, name, &ties))
        return is_spelled_as_in_report(arena, lookup, report, error) ? lookup : NULL;
    if (ties.count) {
        fail_as_ambiguous(arena, name, ties, error);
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
    fail_as_unknown(arena, name, known_words(arena), "", error);
    return NULL;
}

const Lookup *lookup_resolve_in_row(Arena *arena, const Lookup *list, const char *name, Error *error)
{
    if (!is_well_formed(arena, name, error))
        return NULL;
    Location location = list->location;
    location.steps = steps_of(arena, name);
    location.ends = declarations_below(arena, list->location.ends, location.steps);
    if (list->location.ends.count && !location.ends.count) {
        fail_as_unknown(arena, name, member_names_below(arena, list->location.ends), " in that list", error);
        return NULL;
    }
    return arena_copy(arena, &(Lookup){LOOKUP_IN_ROW, join(arena, location.steps, "."), location},
                      sizeof(Lookup));
}

bool are_basic_names(Arena *arena, Names names)
{
    FOR_EACH (name, names) {
        Lookup lookup;
        bool is_name = strlen(*name) <= LONGEST_NAME && (*name)[strspn(*name, ".[]")];
        if (!is_name || !resolve(arena, &lookup, *name, &(Locations){0}) ||
            !is_basic_footprint(lookup_footprint(&lookup)))
            return false;
    }
    return true;
}

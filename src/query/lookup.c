#include <ctype.h>

#include "base/strings.h"
#include "model/probes.h"
#include "model/summary.h"
#include "query/lookup_parts.h"

enum { LONGEST_NAME = 512, TYPO_DISTANCE = 2 };

// What stands below these is not the registry's.
static const char *const FREE_SECTIONS[] = {"host", "instance", "tool", "source", "drivers", "problems"};

static bool same_name(const char *left, const char *right)
{
    return equals_in_any_case(left, right);
}

static const char *find_word(Names words, const char *name)
{
    FOR_EACH (word, words)
        if (same_name(*word, name))
            return *word;
    return NULL;
}

bool is_index(const char *step)
{
    return !step[strspn(step, "0123456789")];
}

static Names steps_from(Names steps, size_t first)
{
    return (Names){steps.items + first, steps.count - first, 0};
}

static const char *canonical_name(const char *step)
{
    for (size_t i = 0; starts_with_in_any_case(step, "vk") && i < registry_name_count; i++) {
        const RegistryName *known = &registry_names[i];
        if (!same_name(known->name, step))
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

static const Enumerant *format_named(const char *name)
{
    const Enumerant *known = registry_enumerant(name);
    return known && enum_value(registry_enum("VkFormat"), known->value) == known ? known : NULL;
}

// VkPhysicalDeviceLimits and the like also go by the name of their type.
static const MemberInfo *member_named(const StructInfo *structure, const char *name)
{
    for (size_t i = 0; structure && i < structure->member_count; i++) {
        const MemberInfo *member = &structure->members[i];
        if (!member->is_count && (same_name(member->name, name) ||
                                  (member->limit & LIMIT_STRUCT && equals(member->type_name, name))))
            return member;
    }
    return NULL;
}

// Adds the field, if the steps lead somewhere below it.
static void add_candidate(Arena *arena, Lookup *lookup, Field field, Names steps)
{
    const char *section = section_of(field.structure);
    if (!section)
        return;
    Candidate candidate = {field, promotion_twin(field), .member = field.member};
    candidate.path = arena_printf(arena, "%s.%s.%s", section, field.structure->name, field.member->name);
    FOR_EACH (step, steps) {
        const MemberInfo *member = candidate.member;
        bool picks_item = is_index(*step) && (member->length || member->counted_by);
        if (!picks_item && !(candidate.member = member_named(member->structure, *step)))
            return;
        const char *key = picks_item ? *step : candidate.member->name;
        PUSH(arena, candidate.steps, key);
        candidate.path = arena_printf(arena, picks_item ? "%s[%s]" : "%s.%s", candidate.path, key);
    }
    FOR_EACH (other, lookup->candidates)
        if (other->twin.member == field.member) {
            *other = is_aggregate(field.structure) ? *other : candidate;
            return;
        }
    PUSH(arena, lookup->candidates, candidate);
}

static void add_candidates(Arena *arena, Lookup *lookup, const StructInfo *structure, Names steps)
{
    const MemberInfo *named = member_named(structure, steps.items[0]);
    if (named)
        add_candidate(arena, lookup, (Field){structure, named}, steps_from(steps, 1));
    for (size_t i = 0; i < structure->member_count; i++) {
        const MemberInfo *holder = &structure->members[i];
        if (holder->limit & LIMIT_STRUCT && !holder->is_pointer &&
            member_named(holder->structure, steps.items[0]))
            add_candidate(arena, lookup, (Field){structure, holder}, steps);
    }
}

static bool resolve_struct_or_members(Arena *arena, Lookup *lookup)
{
    Names steps = lookup->steps;
    if (steps.count > 1 && (same_name(steps.items[0], "features") || same_name(steps.items[0], "properties")))
        steps = steps_from(steps, 1);
    const StructInfo *named = registry_struct(steps.items[0]);
    const char *section = named ? section_of(named) : NULL;
    if (section && steps.count == 1) {
        lookup->kind = LOOKUP_STRUCT;
        lookup->structure = named;
        lookup->path = arena_printf(arena, "%s.%s", section, named->name);
        return true;
    }
    if (section)
        add_candidates(arena, lookup, named, steps_from(steps, 1));
    for (size_t i = 0; !section && i < registry_struct_count; i++)
        add_candidates(arena, lookup, &registry_structs[i], steps);
    lookup->kind = LOOKUP_MEMBERS;
    return lookup->candidates.count;
}

static void become_extension(Arena *arena, Lookup *lookup)
{
    lookup->kind = LOOKUP_EXTENSION;
    lookup->steps = steps_from(lookup->steps, lookup->steps.count - 1);
    const Source *source = registry_source(lookup->steps.items[0]);
    bool of_instance = source && source->kind == SOURCE_INSTANCE_EXTENSION;
    lookup->path =
        arena_printf(arena, "%sextensions.%s", of_instance ? "instance." : "", lookup->steps.items[0]);
}

// The last step, if it is alone or follows only `extensions` or `instance.extensions`.
static const char *extension_step(Names steps)
{
    for (size_t i = 0; i + 1 < steps.count; i++)
        if (!same_name(steps.items[i], "extensions") && !same_name(steps.items[i], "instance"))
            return NULL;
    return steps.items[steps.count - 1];
}

// False if no report can have such a key.
static bool find_owners(Arena *arena, const char *step, Owners *owners)
{
    const StructInfo *structure = registry_struct(step);
    const QueryInfo *query = registry_query(
        same_name(step, "dataGraph") ? "vkGetPhysicalDeviceQueueFamilyDataGraphPropertiesARM" : step);
    const Enumerant *format = format_named(step);
    if (structure || format)
        return PUSH(arena, *owners, structure ? structure->providers : format->providers);
    if (query)
        return PUSH(arena, *owners, (OR_ELSE(query->older_form, query))->providers);
    if (is_index(step) || find_word(report_words(), step))
        return true;
    for (size_t i = 0; i < registry_struct_count; i++)
        if (member_named(&registry_structs[i], step))
            PUSH(arena, *owners, registry_structs[i].providers);
    return owners->count;
}

static bool is_probe(const char *name)
{
    for (size_t i = 0; probe_name(i); i++)
        if (same_name(probe_name(i), name))
            return true;
    return false;
}

static void put_under(Arena *arena, Lookup *lookup, const char *section)
{
    Names steps = {0};
    PUSH(arena, steps, section);
    FOR_EACH (step, lookup->steps)
        PUSH(arena, steps, *step);
    lookup->steps = steps;
    lookup->path = join(arena, steps, ".");
}

// On failure `wrong` is the step at fault.
static bool resolve_search(Arena *arena, Lookup *lookup, const char **wrong)
{
    Names steps = lookup->steps;
    lookup->kind = LOOKUP_SEARCH;
    *wrong = steps.items[steps.count - 1];
    if (find_word(NAMES_OF(FREE_SECTIONS), steps.items[0]))
        return true;
    if (steps.count > 1 && same_name(steps.items[0], "probes"))
        return is_probe(*wrong = steps.items[1]);
    FOR_EACH (step, steps)
        if (!find_owners(arena, *wrong = *step, PUSH(arena, lookup->owners, (Owners){0})))
            return false;
    if (format_named(steps.items[0]))
        put_under(arena, lookup, "formats");
    // resolve_struct_or_members knows every member of these.
    const StructInfo *first = registry_struct(steps.items[0]);
    return !is_index(steps.items[0]) && !(first && section_of(first));
}

static bool resolve(Arena *arena, Lookup *lookup, const char *name, const char **wrong)
{
    *lookup = (Lookup){.steps = split(arena, name, ".[]")};
    for (size_t i = 0; i < lookup->steps.count; i++)
        lookup->steps.items[i] = canonical_name(lookup->steps.items[i]);
    lookup->path = join(arena, lookup->steps, ".");
    const char *summary_field = find_word(SUMMARY_FIELDS, name);
    const Source *extension = registry_source(extension_step(lookup->steps));
    if (summary_field) {
        lookup->kind = LOOKUP_SEARCH;
        lookup->steps.items[0] = summary_field;
        put_under(arena, lookup, "summary");
    } else if (same_name(name, "tosa")) {
        lookup->kind = LOOKUP_TOSA;
        lookup->path = "tosa";
    } else if (extension && extension->kind != SOURCE_CORE) {
        become_extension(arena, lookup);
    } else {
        bool is_section = same_name(name, "features") || same_name(name, "properties");
        return (!is_section && resolve_struct_or_members(arena, lookup)) ||
               resolve_search(arena, lookup, wrong);
    }
    return true;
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

static const Lookup *resolve_with_prefix(Arena *arena, const char *name)
{
    static const char *const PREFIXES[] = {"VK_FORMAT_", "VK_", "VkPhysicalDevice", "Vk"};
    Lookup *lookup = ARENA_NEW(arena, Lookup);
    const char *wrong;
    for (size_t i = 0; i < COUNT_OF(PREFIXES); i++)
        if (resolve(arena, lookup, arena_printf(arena, "%s%s", PREFIXES[i], name), &wrong))
            return lookup;
    return NULL;
}

const Lookup *lookup_resolve(Arena *arena, const char *name, Json *report, Error *error)
{
    if (strlen(name) > LONGEST_NAME || !name[strspn(name, ".[]")]) {
        fail(error, "a name has from 1 to %d characters, which `%.40s` does not", LONGEST_NAME, name);
        return NULL;
    }
    Lookup *lookup = ARENA_NEW(arena, Lookup);
    const char *wrong = name;
    if (resolve(arena, lookup, name, &wrong))
        return lookup;
    const Lookup *prefixed = resolve_with_prefix(arena, name);
    if (prefixed)
        return prefixed;
    Names nearest = nearest_names(arena, wrong);
    bool is_typo = nearest.count && edit_distance(wrong, nearest.items[0]) <= TYPO_DISTANCE;
    bool is_in_report = !is_index(lookup->steps.items[0]) && report_has_steps(arena, report, lookup->steps);
    // Drivers also list extensions that are newer than the registry, or in none.
    if (looks_like_extension(extension_step(lookup->steps)) && (is_in_report || !is_typo)) {
        become_extension(arena, lookup);
        return lookup;
    }
    if (is_in_report)
        return lookup;
    if (nearest.count)
        fail(error, "nothing is called `%s`; did you mean %s?", name, join(arena, nearest, " or "));
    else
        fail(error, "nothing is called `%s`", name);
    return NULL;
}

static bool is_basic_name(Arena *arena, const char *name)
{
    Lookup lookup;
    const char *wrong;
    return strlen(name) <= LONGEST_NAME && name[strspn(name, ".[]")] &&
           resolve(arena, &lookup, name, &wrong) &&
           (lookup.kind != LOOKUP_SEARCH || starts_with(lookup.path, "summary.") ||
            starts_with(lookup.path, "probes."));
}

bool are_basic_names(Arena *arena, Names names)
{
    FOR_EACH (name, names)
        if (!is_basic_name(arena, *name))
            return false;
    return true;
}

Footprint lookup_footprint(const Lookup *lookup)
{
    if (lookup->kind == LOOKUP_EXTENSION)
        return (Footprint){0};
    return (Footprint){lookup->kind == LOOKUP_MEMBERS ? READS_FEATURES | READS_PROPERTIES : READS_ALL, true};
}

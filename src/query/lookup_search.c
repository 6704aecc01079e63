#include "base/strings.h"
#include "model/path.h"
#include "query/lookup_parts.h"

typedef struct {
    Arena *arena;
    Names steps;
    Matches matches;
    bool passed_end; // an index was beyond its list
} Search;

static void search_below(Search *search, Json *node, const Path *path, size_t step);

static void take_step(Search *search, Json *node, const Path *path, size_t step)
{
    if (step + 1 < search->steps.count) {
        search_below(search, node, path, step + 1);
        return;
    }
    Reading reading = yyjson_is_null(node) ? (Reading){PRESENCE_UNKNOWN} : (Reading){PRESENCE_PRESENT, node};
    PUSH(search->arena, search->matches, (Match){path_text(search->arena, path), reading});
}

// A step may skip levels, unless it is an index or a key of `node` itself.
static void search_below(Search *search, Json *node, const Path *path, size_t step)
{
    const char *wanted = search->steps.items[step];
    size_t index = 0;
    if (is_index(wanted)) {
        index = strtoul(wanted, NULL, 10);
        Json *item = yyjson_arr_get(node, index);
        search->passed_end |= !item && yyjson_is_arr(node);
        if (item)
            take_step(search, item, PATH_ITEM(path, index), step);
        return;
    }
    JSON_EACH_KEY (key, member, node)
        if (equals_in_any_case(key, wanted)) {
            take_step(search, member, PATH_KEY(path, key), step);
            return;
        }
    JSON_EACH_KEY (key, member, node)
        if (yyjson_is_ctn(member))
            search_below(search, member, PATH_KEY(path, key), step);
    JSON_EACH (item, node) {
        if (yyjson_is_ctn(item))
            search_below(search, item, PATH_ITEM(path, index), step);
        index++;
    }
}

static Search search_device(Arena *arena, Json *report, Json *device, Names steps)
{
    Search search = {arena, steps};
    if (yyjson_is_obj(device))
        search_below(&search, device, NULL, 0);
    // Of the report, only a path from its top: `name` must not turn up the host's.
    JSON_EACH_KEY (key, member, report)
        if (!search.matches.count && equals_in_any_case(key, steps.items[0]))
            take_step(&search, member, PATH_KEY(NULL, key), 0);
    return search;
}

bool report_has_steps(Arena *arena, Json *report, Names steps)
{
    JSON_EACH (device, JSON_AT(report, "devices"))
        if (search_device(arena, report, device, steps).matches.count)
            return true;
    return false;
}

static bool may_be_provided(const Lookup *lookup, const DeviceView *view)
{
    FOR_EACH (owners, lookup->owners) {
        bool is_possible = !owners->count;
        FOR_EACH (providers, *owners)
            is_possible |= is_provided(&view->possible, *providers);
        if (!is_possible)
            return false;
    }
    return true;
}

static Reading read_candidate(const Candidate *candidate, const DeviceView *view)
{
    Reading reading = view_field(view, candidate->field, candidate->twin);
    FOR_EACH (step, candidate->steps) {
        if (!reading.value)
            break;
        Json *below = is_index(*step) ? yyjson_arr_get(reading.value, strtoul(*step, NULL, 10))
                                      : yyjson_obj_get(reading.value, *step);
        reading =
            !below && is_index(*step) ? (Reading){PRESENCE_UNSUPPORTED} : view_reading(view, below, NULL);
    }
    return reading;
}

static bool is_core(const Candidate *candidate)
{
    const Provider *providers = candidate->field.structure->providers;
    return providers && registry_sources[providers->sources[0]].kind == SOURCE_CORE;
}

static bool all_agree(Matches matches)
{
    FOR_EACH (match, matches)
        if (!yyjson_equals(match->reading.value, matches.items[0].reading.value))
            return false;
    return true;
}

static Matches match_members(Arena *arena, const Lookup *lookup, const DeviceView *view)
{
    Matches found = {0};
    Match likeliest = {0}, core = {0};
    FOR_EACH (candidate, lookup->candidates) {
        Match match = {candidate->path, read_candidate(candidate, view), candidate->member};
        if (!likeliest.path || match.reading.presence > likeliest.reading.presence)
            likeliest = match;
        if (match.reading.value)
            PUSH(arena, found, match);
        if (match.reading.value && is_core(candidate))
            core = match;
    }
    if (!found.count)
        PUSH(arena, found, likeliest);
    // A core member needs no path while its namesakes in extensions say the same.
    if (core.path && all_agree(found)) {
        found.items[0] = core;
        found.count = 1;
    }
    return found;
}

// False if the report does not say.
static bool add_tosa_names(DraftStore *drafts, Draft *names, Json *tosa)
{
    static const char *const LISTS[] = {"pProfiles", "pExtensions"};
    bool is_known = true;
    for (size_t i = 0; tosa && i < COUNT_OF(LISTS); i++) {
        is_known &= yyjson_is_arr(JSON_AT(tosa, LISTS[i]));
        JSON_EACH (entry, JSON_AT(tosa, LISTS[i])) {
            const char *name = JSON_STRING(entry, "name");
            if (name && !draft_has_string(names, name))
                yyjson_mut_arr_add_str(drafts, names, name);
        }
    }
    return is_known;
}

static Reading read_tosa(Arena *arena, const DeviceView *view)
{
    DraftStore *drafts = draft_store_new(arena);
    Draft *names = yyjson_mut_arr(drafts);
    Json *families = JSON_AT(view->device, "queueFamilies");
    bool is_known = yyjson_is_arr(families);
    JSON_EACH (family, families) {
        is_known &= yyjson_is_arr(JSON_AT(family, "dataGraph"));
        JSON_EACH (entry, JSON_AT(family, "dataGraph"))
            is_known &=
                add_tosa_names(drafts, names, JSON_AT(entry, "VkQueueFamilyDataGraphTOSAPropertiesARM"));
    }
    if (!yyjson_mut_arr_size(names) &&
        !sources_have(&view->possible, "VK_ARM_data_graph_instruction_set_tosa"))
        return (Reading){PRESENCE_UNSUPPORTED};
    return is_known ? (Reading){PRESENCE_PRESENT, json_from_draft(arena, names)}
                    : (Reading){PRESENCE_UNKNOWN};
}

Matches lookup_matches(Arena *arena, const Lookup *lookup, const DeviceView *view)
{
    Match only = {lookup->path};
    if (lookup->kind == LOOKUP_MEMBERS)
        return match_members(arena, lookup, view);
    if (lookup->kind == LOOKUP_EXTENSION) {
        only.reading = view_extension(view, lookup->steps.items[0]);
    } else if (lookup->kind == LOOKUP_STRUCT) {
        only.reading = view_members(arena, view, lookup->structure);
    } else if (lookup->kind == LOOKUP_TOSA) {
        only.reading = read_tosa(arena, view);
    } else {
        Search search = search_device(arena, view->report, view->device, lookup->steps);
        if (search.matches.count)
            return search.matches;
        bool may_have = !search.passed_end && may_be_provided(lookup, view);
        only.reading.presence = may_have ? PRESENCE_UNKNOWN : PRESENCE_UNSUPPORTED;
    }
    Matches matches = {0};
    PUSH(arena, matches, only);
    return matches;
}

Reading lookup_reading(Arena *arena, const Lookup *lookup, const DeviceView *view)
{
    Matches matches = lookup_matches(arena, lookup, view);
    return matches.count == 1 || all_agree(matches) ? matches.items[0].reading : (Reading){PRESENCE_UNKNOWN};
}

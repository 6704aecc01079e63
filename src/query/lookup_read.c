// From what a name means to its value on one device.
#include "model/gpus.h"
#include "query/document.h"
#include "query/lookup.h"
#include "query/steps.h"

static Matches one_match(Arena *arena, Match match)
{
    return (Matches){arena_copy(arena, &match, sizeof match), 1, 1};
}

// Whether the steps can end only in chained structs, and the device has none of those.
static bool lacks_every_provider(const Location *location, const DeviceView *view)
{
    FOR_EACH (end, location->ends)
        if (is_provided(&view->possible, end->providers))
            return false;
    return location->ends.count;
}

static Presence presence_without_match(const Location *location, const DeviceView *view,
                                       const StepSearch *search)
{
    return search->passed_end || lacks_every_provider(location, view) ? PRESENCE_UNSUPPORTED
                                                                      : PRESENCE_UNKNOWN;
}

// VkFormatProperties3 repeats the members of VkFormatProperties with more bits, so it speaks for both.
static Matches without_narrow_flags(Matches matches)
{
    for (size_t wide = 0; matches.count == 2 && wide < 2; wide++)
        if (strstr(matches.items[wide].path, ".VkFormatProperties3") &&
            !ends_with(matches.items[wide].path, "3"))
            return (Matches){&matches.items[matches.items[wide].reading.value ? wide : 1 - wide], 1, 1};
    return matches;
}

static Matches search_location(Arena *arena, const Lookup *lookup, const LookupScope *scope)
{
    const Location *location = &lookup->location;
    const DeviceView *view = scope->view;
    Json *start = location->is_machines ? view->report : view->device;
    Path *path = NULL;
    FOR_EACH (key, location->anchor)
        start = yyjson_obj_get(start, *key);
    Reading anchor = view_reading(view, start, location->providers);
    if (!anchor.value || !location->steps.count)
        return one_match(arena, (Match){lookup->path, anchor});
    FOR_EACH (key, location->anchor)
        path = arena_copy(arena, PATH_KEY(path, *key), sizeof *path);
    StepSearch search = {arena, location->steps, scope->pinned, location->is_machines ? view : NULL};
    search_steps(&search, start, path);
    bool is_empty = yyjson_is_arr(start) && !yyjson_arr_size(start);
    Presence otherwise = is_empty ? PRESENCE_UNSUPPORTED : presence_without_match(location, view, &search);
    FOR_EACH (match, search.matches)
        if (match->reading.value || (otherwise == PRESENCE_UNKNOWN && !is_only_a_gap(match)))
            return without_narrow_flags(search.matches);
    return one_match(arena, (Match){lookup->path, {otherwise}});
}

// Rows differ in their structs, as those of two codecs do.
static bool belongs_to_other_rows(Arena *arena, Names steps, Json *list)
{
    JSON_EACH (row, list) {
        StepSearch search = {arena, steps};
        search_steps(&search, row, NULL);
        if (search.matches.count && search.matches.items[0].reading.value)
            return true;
    }
    return false;
}

static Matches search_in_row(Arena *arena, const Lookup *lookup, const LookupScope *scope)
{
    const Location *location = &lookup->location;
    StepSearch search = {arena, location->steps, scope->pinned};
    search_steps(&search, scope->row, scope->row_path);
    if (search.matches.count)
        return without_narrow_flags(search.matches);
    Presence presence = presence_without_match(location, scope->view, &search);
    if (presence == PRESENCE_UNKNOWN && !search.nulls &&
        belongs_to_other_rows(arena, location->steps, scope->list))
        presence = PRESENCE_UNSUPPORTED;
    return one_match(arena, (Match){path_text(arena, PATH_KEY(scope->row_path, lookup->path)), {presence}});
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

static Reading read_extension(const Lookup *lookup, const DeviceView *view)
{
    Reading revision = view_extension(view, lookup->extension);
    if (!revision.value)
        return lookup->is_likely_mistyped ? (Reading){PRESENCE_UNKNOWN} : revision;
    return (Reading){PRESENCE_PRESENT, lookup->is_headline ? json_truth(true) : revision.value};
}

static Reading count_gpus(Arena *arena, const DeviceView *view)
{
    if (!yyjson_is_arr(JSON_AT(view->report, "devices")))
        return (Reading){PRESENCE_UNKNOWN};
    Draft *count = yyjson_mut_uint(draft_store_new(arena), gpu_inventory(arena, view->report).working.count);
    return (Reading){PRESENCE_PRESENT, json_from_draft(arena, count)};
}

static bool may_leave_out_gpus(Json *report)
{
    static const char *const OF_ONE_DEVICE[] = {"capsviewer", "gpuinfo", "devsim", "profile"};
    return lacks_devices(report) ||
           names_contain(NAMES_OF(OF_ONE_DEVICE), JSON_STRING(report, "source", "format"));
}

Matches lookup_in_scope(Arena *arena, const Lookup *lookup, const LookupScope *scope)
{
    const DeviceView *view = scope->view;
    Match only = {lookup->path};
    switch (lookup->kind) {
    case LOOKUP_SEARCH:
        return search_location(arena, lookup, scope);
    case LOOKUP_IN_ROW:
        return search_in_row(arena, lookup, scope);
    case LOOKUP_EXTENSION:
        only.reading = read_extension(lookup, view);
        break;
    case LOOKUP_STRUCT:
        only.reading = view_members(arena, view, lookup->location.ends.items[0].structure);
        break;
    case LOOKUP_MEMBER:
        only.reading = read_member_path(lookup->members.items, view);
        only.member = lookup->members.items[0].member;
        break;
    case LOOKUP_TOSA:
        only.reading = read_tosa(arena, view);
        break;
    case LOOKUP_GPUS:
        only.reading = count_gpus(arena, view);
        only.is_lower_bound = only.reading.value && may_leave_out_gpus(view->report);
        break;
    }
    return one_match(arena, only);
}

Matches lookup_matches(Arena *arena, const Lookup *lookup, const DeviceView *view)
{
    return lookup_in_scope(arena, lookup, &(LookupScope){view});
}

Reading lookup_reading(Arena *arena, const Lookup *lookup, const DeviceView *view)
{
    Matches matches = lookup_matches(arena, lookup, view);
    for (size_t i = 1; i < matches.count; i++)
        if (!yyjson_equals(matches.items[i].reading.value, matches.items[0].reading.value))
            return (Reading){PRESENCE_UNKNOWN};
    return matches.items[0].reading;
}

Reading lookup_cell(Arena *arena, const Lookup *lookup, const DeviceView *view)
{
    Reading reading = lookup_reading(arena, lookup, view);
    bool is_feature = lookup->kind == LOOKUP_MEMBER && starts_with(lookup->path, "features.");
    if (reading.presence == PRESENCE_UNKNOWN ||
        (lookup->kind != LOOKUP_EXTENSION && (!is_feature || reading.value)))
        return reading;
    return (Reading){PRESENCE_PRESENT, json_truth(reading.value)};
}

const char *lookup_remark(Arena *arena, const Lookup *lookup, const DeviceView *view)
{
    for (size_t i = 1; i < lookup->members.count; i++) {
        const MemberPath *namesake = &lookup->members.items[i];
        Json *value = read_member_path(namesake, view).value;
        if (value && !yyjson_is_false(value))
            return arena_printf(arena, "it has %s, which is another capability",
                                strchr(namesake->path, '.') + 1);
    }
    return lookup->location.reads == READS_PROBES && !yyjson_obj_size(JSON_AT(view->device, "probes"))
               ? "probes run only with --probe"
               : lookup->doubt;
}

#include "query/get.h"

#include "query/document.h"
#include "query/lookup.h"

typedef struct {
    const char *name;
    const Lookup *lookup;
    Presence best;
    bool is_ambiguous;
    const char *remark;
} AskedName;

static void add_matches(Arena *arena, DraftStore *drafts, Draft *results, const DeviceView *view,
                        AskedName *asked)
{
    Matches matches = lookup_matches(arena, asked->lookup, view);
    asked->is_ambiguous |= matches.count > 1;
    if (!asked->remark)
        asked->remark = lookup_remark(arena, asked->lookup, view);
    FOR_EACH (match, matches) {
        Draft *result = yyjson_mut_arr_add_obj(drafts, results);
        document_name_device(drafts, result, view->device);
        draft_set(drafts, result, "name", draft_text(drafts, asked->name));
        draft_set(drafts, result, "path", draft_text(drafts, match->path));
        yyjson_mut_obj_add_str(drafts, result, "state", presence_name(match->reading.presence));
        yyjson_mut_obj_add_bool(drafts, result, "ambiguous", matches.count > 1);
        document_copy(drafts, result, "value", match->reading.value);
        asked->best = match->reading.presence > asked->best ? match->reading.presence : asked->best;
    }
}

static const char *message_about(Arena *arena, const AskedName *asked)
{
    if (asked->is_ambiguous)
        return arena_printf(arena, "`%s` is ambiguous; name one of the paths listed", asked->name);
    if (asked->best == PRESENCE_PRESENT)
        return NULL;
    if (asked->best == PRESENCE_UNKNOWN)
        return arena_printf(arena, "`%s` is unknown: %s", asked->name,
                            OR_ELSE(asked->remark, "the report does not hold it"));
    return arena_printf(arena, "`%s` is unsupported%s%s", asked->name, asked->remark ? "; " : "",
                        OR_ELSE(asked->remark, ""));
}

bool answer_get(Arena *arena, Json *report, Names names, GetAnswer *answer, Error *error)
{
    VECTOR(AskedName) asked_names = {0};
    bool is_about_the_machine = true; // so one answer will do, and a script can take it as it is
    FOR_EACH (name, names) {
        const Lookup *lookup = lookup_resolve(arena, *name, report, error);
        if (!lookup)
            return false;
        PUSH(arena, asked_names, {*name, lookup});
        is_about_the_machine &= lookup->kind == LOOKUP_GPUS || equals(lookup->path, "host.platform");
    }
    DraftStore *drafts = draft_store_new(arena);
    Draft *document = yyjson_mut_obj(drafts), *results = yyjson_mut_obj_add_arr(drafts, document, "results");
    JSON_EACH (device, JSON_AT(report, "devices")) {
        const DeviceView *view = view_device(arena, report, device);
        FOR_EACH (asked, asked_names)
            add_matches(arena, drafts, results, view, asked);
        if (is_about_the_machine)
            break;
    }
    document_add_errors(drafts, yyjson_mut_obj_add_arr(drafts, document, "problems"), report);
    *answer = (GetAnswer){json_from_draft(arena, document), PRESENCE_PRESENT};
    FOR_EACH (asked, asked_names) {
        answer->presence = asked->best < answer->presence ? asked->best : answer->presence;
        answer->is_ambiguous |= asked->is_ambiguous;
        const char *message = message_about(arena, asked);
        if (message)
            PUSH(arena, answer->messages, message);
    }
    return true;
}

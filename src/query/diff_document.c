#include "query/diff_document.h"

#include "query/diff.h"
#include "query/document.h"

// The differences of one pair of devices, or of the machines.
typedef struct {
    Json *device;
    size_t pair;
    Differences found;
} DiffPart;

static Differences diff_pair(Arena *arena, DiffSide before, DiffSide after, DevicePair pair, bool all)
{
    if (pair.before && pair.after)
        return diff_devices(arena, view_device(arena, before.report, pair.before),
                            view_device(arena, after.report, pair.after), all);
    Differences found = {0};
    PUSH(arena, found.changes,
         (Change){"device", JSON_AT(pair.before, "summary"), JSON_AT(pair.after, "summary"),
                  .kind = pair.after ? CHANGE_ADDED : CHANGE_REMOVED,
                  .effect = pair.after ? EFFECT_GAIN : EFFECT_LOSS});
    return found;
}

static void add_side(DraftStore *drafts, Draft *document, const char *key, DiffSide side)
{
    Draft *object = yyjson_mut_obj_add_obj(drafts, document, key);
    draft_set(drafts, object, "file", draft_text(drafts, side.file));
    document_copy(drafts, object, "host", JSON_AT(side.report, "host", "name"));
    document_copy(drafts, object, "os", JSON_AT(side.report, "host", "os"));
    document_copy(drafts, object, "capturedAt", JSON_AT(side.report, "capturedAt"));
    document_copy(drafts, object, "format", JSON_AT(side.report, "source", "format"));
}

static Draft *add_entry(DraftStore *drafts, Draft *list, const DiffPart *part)
{
    Draft *entry = yyjson_mut_arr_add_obj(drafts, list);
    document_name_device(drafts, entry, part->device);
    draft_set(drafts, entry, "pair",
              part->device ? yyjson_mut_uint(drafts, part->pair) : yyjson_mut_null(drafts));
    return entry;
}

Json *diff_document(Arena *arena, DiffSide before, DiffSide after, bool all)
{
    DraftStore *drafts = draft_store_new(arena);
    Draft *document = yyjson_mut_obj(drafts);
    add_side(drafts, document, "before", before);
    add_side(drafts, document, "after", after);
    Draft *devices = yyjson_mut_obj_add_arr(drafts, document, "devices");
    VECTOR(DiffPart) parts = {0};
    PUSH(arena, parts, (DiffPart){.found = diff_machines(arena, before.report, after.report, all)});
    DevicePairs pairs =
        pair_devices(arena, JSON_AT(before.report, "devices"), JSON_AT(after.report, "devices"));
    FOR_EACH (pair, pairs) {
        Draft *summaries = yyjson_mut_arr_add_obj(drafts, devices);
        document_copy(drafts, summaries, "before", JSON_AT(pair->before, "summary"));
        document_copy(drafts, summaries, "after", JSON_AT(pair->after, "summary"));
        PUSH(arena, parts,
             (DiffPart){OR_ELSE(pair->after, pair->before), (size_t)(pair - pairs.items),
                        diff_pair(arena, before, after, *pair, all)});
    }

    Draft *changes = yyjson_mut_obj_add_arr(drafts, document, "changes");
    for (Effect effect = EFFECT_LOSS; effect <= EFFECT_NEUTRAL; effect++)
        FOR_EACH (part, parts)
            FOR_EACH (change, part->found.changes)
                if (change->effect == effect)
                    draft_change(drafts, add_entry(drafts, changes, part), change);
    Draft *not_compared = yyjson_mut_obj_add_arr(drafts, document, "notCompared");
    FOR_EACH (part, parts)
        FOR_EACH (path, part->found.unknown)
            yyjson_mut_obj_add_str(drafts, add_entry(drafts, not_compared, part), "path", *path);
    Draft *problems = yyjson_mut_obj_add_arr(drafts, document, "problems");
    document_add_errors(drafts, problems, before.report);
    document_add_errors(drafts, problems, after.report);
    return json_from_draft(arena, document);
}

#include "query/diff_document.h"

#include "base/hash.h"
#include "query/diff_overview.h"
#include "query/document.h"

// The differences of one pair of devices, or of the machines.
typedef struct {
    Json *device;
    size_t pair;
    Differences found;
    uint64_t hash;
} DiffPart;

static Differences come_or_gone(Arena *arena, DevicePair pair)
{
    Differences found = {0};
    PUSH(arena, found.changes,
         (Change){"device", JSON_AT(pair.before, "summary"), JSON_AT(pair.after, "summary"),
                  .kind = pair.after ? CHANGE_ADDED : CHANGE_REMOVED,
                  .effect = pair.after ? EFFECT_GAIN : EFFECT_LOSS});
    return found;
}

// Equal for two devices of one model that changed alike, as a host's cards do with their driver.
static uint64_t hash_of_part(const DiffPart *part)
{
    uint64_t hash = json_hash(JSON_AT(part->device, "summary", "name"), (HashScope){0});
    FOR_EACH (change, part->found.changes) {
        hash = hash_after(hash, hash_member(change->path, json_hash(change->before, (HashScope){0})));
        hash = hash_after(hash, json_hash(change->after, (HashScope){0}));
    }
    return hash;
}

typedef VECTOR(DiffPart) DiffParts;

// Compares the pair, and gives its entry of `devices`.
static Draft *add_pair(Arena *arena, DraftStore *drafts, DiffParts *parts, const DiffSide sides[2],
                       DevicePair pair, bool all)
{
    Draft *entry = yyjson_mut_obj(drafts);
    DiffPart part = {OR_ELSE(pair.after, pair.before), parts->count - 1};
    const DeviceView *before = view_device(arena, sides[0].report, pair.before);
    const DeviceView *after = view_device(arena, sides[1].report, pair.after);
    part.found =
        pair.before && pair.after ? diff_devices(arena, before, after, all) : come_or_gone(arena, pair);
    part.hash = hash_of_part(&part);
    document_copy(drafts, entry, "before", JSON_AT(pair.before, "summary"));
    document_copy(drafts, entry, "after", JSON_AT(pair.after, "summary"));
    document_copy(drafts, entry, "deviceIndex", JSON_AT(part.device, "index"));
    const DiffPart *alike = parts->items + 1, *end = parts->items + parts->count;
    while (alike < end && alike->hash != part.hash)
        alike++;
    draft_set(drafts, entry, "sameAs",
              alike < end ? yyjson_mut_uint(drafts, alike->pair) : yyjson_mut_null(drafts));
    draft_set(drafts, entry, "headlines", draft_headline_changes(drafts, before, after));
    draft_set(drafts, entry, "extensions", draft_extension_changes(drafts, part.found));
    draft_set(drafts, entry, "formats", draft_format_changes(arena, drafts, part.found));
    PUSH(arena, *parts, part);
    return entry;
}

static void add_side(DraftStore *drafts, Draft *document, const char *key, DiffSide side)
{
    Draft *object = yyjson_mut_obj_add_obj(drafts, document, key);
    draft_set(drafts, object, "file", draft_text(drafts, side.file));
    document_copy(drafts, object, "host", JSON_AT(side.report, "host", "name"));
    document_copy(drafts, object, "os", JSON_AT(side.report, "host", "os"));
    document_copy(drafts, object, "loader", JSON_AT(side.report, "instance", "apiVersion"));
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

static void add_change_entry(DraftStore *drafts, Draft *changes, const DiffPart *part, const Change *change)
{
    Draft *entry = add_entry(drafts, changes, part);
    draft_change(drafts, entry, change);
    yyjson_mut_obj_add_str(drafts, entry, "topic", change_topic(change));
}

Json *diff_document(Arena *arena, DiffSide before, DiffSide after, bool all)
{
    DraftStore *drafts = draft_store_new(arena);
    Draft *document = yyjson_mut_obj(drafts);
    add_side(drafts, document, "before", before);
    add_side(drafts, document, "after", after);
    Draft *devices = yyjson_mut_obj_add_arr(drafts, document, "devices");
    DiffParts parts = {0};
    PUSH(arena, parts, (DiffPart){.found = diff_machines(arena, before.report, after.report, all)});
    DevicePairs pairs =
        pair_devices(arena, JSON_AT(before.report, "devices"), JSON_AT(after.report, "devices"));
    FOR_EACH (pair, pairs) {
        // A device is not gone because a file ends before it.
        if ((!pair->before && lacks_devices(before.report)) || (!pair->after && lacks_devices(after.report)))
            PUSH(arena, parts.items[0].found.unknown,
                 arena_printf(arena, "devices[%zu]",
                              (size_t)JSON_UINT(OR_ELSE(pair->before, pair->after), "index")));
        else
            draft_append(devices, add_pair(arena, drafts, &parts, (DiffSide[]){before, after}, *pair, all));
    }
    draft_set(drafts, document, "instanceExtensions", draft_extension_changes(drafts, parts.items[0].found));

    Draft *changes = yyjson_mut_obj_add_arr(drafts, document, "changes");
    for (Effect effect = EFFECT_LOSS; effect <= EFFECT_NEUTRAL; effect++)
        FOR_EACH (part, parts)
            FOR_EACH (change, part->found.changes)
                if (change->effect == effect)
                    add_change_entry(drafts, changes, part, change);
    Draft *not_compared = yyjson_mut_obj_add_arr(drafts, document, "notCompared");
    FOR_EACH (part, parts)
        FOR_EACH (path, part->found.unknown)
            yyjson_mut_obj_add_str(drafts, add_entry(drafts, not_compared, part), "path", *path);
    Draft *problems = yyjson_mut_obj_add_arr(drafts, document, "problems");
    document_add_errors(drafts, problems, before.report);
    document_add_errors(drafts, problems, after.report);
    return json_from_draft(arena, document);
}

#include "query/documents.h"

#include "base/strings.h"
#include "query/diff.h"
#include "query/lookup.h"

static void add_copy(DraftStore *drafts, Draft *object, const char *key, Json *value)
{
    yyjson_mut_obj_add_val(drafts, object, key, draft_copy(drafts, value));
}

// `device` may be NULL, for the machine.
static void add_device(DraftStore *drafts, Draft *object, Json *device)
{
    add_copy(drafts, object, "device", JSON_AT(device, "summary", "name"));
    add_copy(drafts, object, "deviceIndex", JSON_AT(device, "index"));
}

static void add_errors(DraftStore *drafts, Draft *problems, Json *report)
{
    JSON_EACH (problem, JSON_AT(report, "problems"))
        if (equals(JSON_STRING(problem, "severity"), "error"))
            draft_append(problems, yyjson_val_mut_copy(drafts, problem));
}

typedef struct {
    const char *name;
    const Lookup *lookup;
    Presence best;
    bool is_ambiguous;
} Question;

static void add_matches(Arena *arena, DraftStore *drafts, Draft *results, const DeviceView *view,
                        Question *question)
{
    Matches matches = lookup_matches(arena, question->lookup, view);
    question->is_ambiguous |= matches.count > 1;
    FOR_EACH (match, matches) {
        Draft *result = yyjson_mut_arr_add_obj(drafts, results);
        add_device(drafts, result, view->device);
        draft_set(drafts, result, "name", draft_text(drafts, question->name));
        draft_set(drafts, result, "path", draft_text(drafts, match->path));
        yyjson_mut_obj_add_str(drafts, result, "state", presence_name(match->reading.presence));
        yyjson_mut_obj_add_bool(drafts, result, "ambiguous", matches.count > 1);
        add_copy(drafts, result, "value", match->reading.value);
        question->best = match->reading.presence > question->best ? match->reading.presence : question->best;
    }
}

static const char *message_about(Arena *arena, const Question *question)
{
    if (question->is_ambiguous)
        return arena_printf(arena, "`%s` is ambiguous; name one of the paths listed", question->name);
    if (question->best == PRESENCE_PRESENT)
        return NULL;
    return arena_printf(arena,
                        question->best == PRESENCE_UNKNOWN ? "`%s` is unknown: the report does not hold it"
                                                           : "`%s` is unsupported",
                        question->name);
}

bool answer_get(Arena *arena, Json *report, Names names, GetAnswer *answer, Error *error)
{
    VECTOR(Question) questions = {0};
    FOR_EACH (name, names)
        if (!((Question *)PUSH(arena, questions, {*name, lookup_resolve(arena, *name, report, error)}))
                 ->lookup)
            return false;
    DraftStore *drafts = draft_store_new(arena);
    Draft *document = yyjson_mut_obj(drafts), *results = yyjson_mut_obj_add_arr(drafts, document, "results");
    JSON_EACH (device, JSON_AT(report, "devices")) {
        const DeviceView *view = view_device(arena, report, device);
        FOR_EACH (question, questions)
            add_matches(arena, drafts, results, view, question);
    }
    add_errors(drafts, yyjson_mut_obj_add_arr(drafts, document, "problems"), report);
    *answer = (GetAnswer){json_from_draft(arena, document), PRESENCE_PRESENT};
    FOR_EACH (question, questions) {
        answer->presence = question->best < answer->presence ? question->best : answer->presence;
        answer->is_ambiguous |= question->is_ambiguous;
        const char *message = message_about(arena, question);
        if (message)
            PUSH(arena, answer->messages, message);
    }
    return true;
}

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
    add_copy(drafts, object, "host", JSON_AT(side.report, "host", "name"));
    add_copy(drafts, object, "os", JSON_AT(side.report, "host", "os"));
    add_copy(drafts, object, "capturedAt", JSON_AT(side.report, "capturedAt"));
    add_copy(drafts, object, "format", JSON_AT(side.report, "source", "format"));
}

static Draft *add_entry(DraftStore *drafts, Draft *list, const DiffPart *part)
{
    Draft *entry = yyjson_mut_arr_add_obj(drafts, list);
    add_device(drafts, entry, part->device);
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
        add_copy(drafts, summaries, "before", JSON_AT(pair->before, "summary"));
        add_copy(drafts, summaries, "after", JSON_AT(pair->after, "summary"));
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
    add_errors(drafts, problems, before.report);
    add_errors(drafts, problems, after.report);
    return json_from_draft(arena, document);
}

static const char *explain(const MachineTally *tally, size_t device_count)
{
    const size_t *counts = tally->counts;
    if (!device_count)
        return "there is no Vulkan device";
    if (!counts[VERDICT_PASS] && !counts[VERDICT_UNKNOWN] && !counts[VERDICT_FAIL])
        return "there is only a software renderer, which counts only when --device names it";
    static const char *const EXPLANATIONS[2][VERDICT_FAIL + 1] = {
        {"a device meets every requirement", "it cannot be told whether a device meets every requirement",
         "no GPU meets every requirement"},
        {"each GPU meets every requirement", "it cannot be told whether each GPU meets every requirement",
         "not every GPU meets every requirement"},
    };
    return EXPLANATIONS[tally->every_device][machine_verdict(tally)];
}

static void add_results(Arena *arena, DraftStore *drafts, Draft *results, const char *host, Profiles profiles,
                        const DeviceView *view, MachineTally *tally)
{
    VECTOR(Draft *) added = {0};
    Verdict worst = VERDICT_PASS;
    FOR_EACH (profile, profiles) {
        CheckResult result = check_device(arena, profile, view);
        worst = worse_verdict(worst, result.verdict);
        Draft *object = *(Draft **)PUSH(arena, added, yyjson_mut_arr_add_obj(drafts, results));
        draft_set(drafts, object, "host", draft_text(drafts, host));
        add_device(drafts, object, view->device);
        yyjson_mut_obj_add_str(drafts, object, "profile", profile->name);
        draft_set(drafts, object, "label", draft_text(drafts, profile->label));
        draft_set(drafts, object, "file", draft_text(drafts, profile->file));
        draft_check_result(drafts, object, &result);
    }
    bool counts = tally_device(tally, worst, is_software_renderer(view));
    FOR_EACH (object, added)
        yyjson_mut_obj_add_bool(drafts, *object, "counts", counts);
}

Json *check_document(Arena *arena, Json *report, const char *host, Profiles profiles, MachineTally *tally)
{
    DraftStore *drafts = draft_store_new(arena);
    Draft *document = yyjson_mut_obj(drafts), *results = yyjson_mut_arr(drafts);
    Json *devices = JSON_AT(report, "devices");
    JSON_EACH (device, devices)
        add_results(arena, drafts, results, host, profiles, view_device(arena, report, device), tally);
    draft_set(drafts, document, "host", draft_text(drafts, host));
    yyjson_mut_obj_add_str(drafts, document, "verdict", verdict_name(machine_verdict(tally)));
    yyjson_mut_obj_add_str(drafts, document, "explanation", explain(tally, yyjson_arr_size(devices)));
    draft_set(drafts, document, "results", results);
    add_errors(drafts, yyjson_mut_obj_add_arr(drafts, document, "problems"), report);
    return json_from_draft(arena, document);
}

#include "fleet/audit/stand_ins.h"

#include "base/strings.h"
#include "model/anonymise.h"

typedef enum { STAND_IN_HOST, STAND_IN_FILE, STAND_IN_UUID, STAND_IN_KINDS } StandInKind;

enum { EXPECTED_NAME_COUNT = 1 << 16 };

struct StandIns {
    Numbering numbers[STAND_IN_KINDS];
    Pseudonyms pseudonyms; // of paths and layers
    Memo *is_sensitive;    // for each node, TRUE_NODE or FALSE_NODE
};

static StandIns *stand_ins_of(Fleet *fleet)
{
    if (fleet->stand_ins)
        return fleet->stand_ins;
    StandIns *made = fleet->stand_ins = ARENA_NEW(fleet->arena, StandIns);
    for (StandInKind kind = 0; kind < STAND_IN_KINDS; kind++)
        made->numbers[kind] = numbering_new(fleet->arena, EXPECTED_NAME_COUNT);
    made->pseudonyms.arena = fleet->arena;
    made->is_sensitive = memo_new(fleet->arena, EXPECTED_NAME_COUNT);
    return made;
}

static const char *stand_in(Fleet *fleet, StandInKind kind, const char *text)
{
    static const char *const PREFIXES[STAND_IN_KINDS] = {"HOST", "FILE", UUID_STAND_IN};
    size_t number =
        number_of(&stand_ins_of(fleet)->numbers[kind], hash128_bytes(EMPTY_HASH, text, strlen(text)));
    return arena_printf(fleet->arena, "%s%zu", PREFIXES[kind], number + 1);
}

const char *shown_host_name(Fleet *fleet, const char *name)
{
    return fleet->request.is_anonymous ? stand_in(fleet, STAND_IN_HOST, name) : name;
}

static bool has_sensitive_key(Fleet *fleet, const Node *node)
{
    Memo *answers = stand_ins_of(fleet)->is_sensitive;
    const Node *known = node_count(node) ? memo_get(answers, KEY_OF(node)) : &FALSE_NODE;
    if (known)
        return known == &TRUE_NODE;
    bool has_one = false;
    for (size_t i = 0; i < node_count(node) && !has_one; i++)
        has_one = (node->keys && key_is_sensitive(node_text(node->keys->items[i]))) ||
                  has_sensitive_key(fleet, node->items[i]);
    memo_put(answers, fleet->arena, KEY_OF(node), has_one ? &TRUE_NODE : &FALSE_NODE);
    return has_one;
}

typedef struct {
    Draft *place;
    const char *text;
} PrivateValue;

typedef struct {
    Fleet *fleet;
    DraftStore *drafts;
    VECTOR(PrivateValue) uuids;
} ReportCopy;

// Nearly all of a device has nothing to hide, and is not copied.
static Draft *draft_sensitive_parts(ReportCopy *copy, const Node *node)
{
    DraftStore *drafts = copy->drafts;
    if (!has_sensitive_key(copy->fleet, node))
        return node_count(node) ? draft_stand_in(drafts, node) : node_to_draft(drafts, node);
    Draft *draft = node->keys ? yyjson_mut_obj(drafts) : yyjson_mut_arr(drafts);
    for (size_t i = 0; i < node_count(node); i++) {
        const Node *item = node->items[i];
        const char *key = node->keys ? node_text(node->keys->items[i]) : NULL;
        Draft *value =
            key && key_is_sensitive(key) ? node_to_draft(drafts, item) : draft_sensitive_parts(copy, item);
        if (key)
            yyjson_mut_obj_add_val(drafts, draft, key, value);
        else
            draft_append(draft, value);
        if (key && key_is_private(key) && node_text(item))
            PUSH(copy->fleet->pool.scratch, copy->uuids, {value, node_text(item)});
    }
    return draft;
}

// A lone report loses its UUIDs. Here they still have to tell cards and drivers' builds apart.
static const Node *anonymous_report(Fleet *fleet, const Node *report)
{
    arena_reset(fleet->pool.scratch);
    ReportCopy copy = {fleet, draft_store_new(fleet->pool.scratch)};
    Draft *draft = yyjson_mut_obj(copy.drafts);
    for (size_t i = 0; i < node_key_count(report); i++) {
        const char *key = node_text(report->keys->items[i]);
        yyjson_mut_obj_add_val(copy.drafts, draft, key,
                               equals(key, "devices") ? draft_sensitive_parts(&copy, report->items[i])
                                                      : node_to_draft(copy.drafts, report->items[i]));
    }
    report_anonymise_among(fleet->pool.scratch, &stand_ins_of(fleet)->pseudonyms, draft);
    FOR_EACH (uuid, copy.uuids) // one of zeros says that there is none
        yyjson_mut_set_str(uuid->place, uuid->text[strspn(uuid->text, "0-")]
                                            ? stand_in(fleet, STAND_IN_UUID, uuid->text)
                                            : uuid->text);
    return node_from_draft(&fleet->pool, draft);
}

static void replace_report(Host *host, const Node *report)
{
    const Node *before = NODE_AT(host->report, "problems"), *after = NODE_AT(report, "problems");
    FOR_EACH (card, host->deviceless_cards)
        for (size_t i = 0; i < node_count(before); i++)
            if (card->message && card->message == NODE_TEXT(before->items[i], "message"))
                card->message = NODE_TEXT(after->items[i], "message");
    FOR_EACH (device, host->devices) {
        device->node = NODE_AT(report, "devices")->items[device - host->devices.items];
        device->summary = NODE_AT(device->node, "summary");
    }
    host->report = report;
}

void anonymise_snapshot(Fleet *fleet, Snapshot *snapshot)
{
    FOR_EACH (host, snapshot->hosts) {
        host->name = host->alias = shown_host_name(fleet, host->name);
        host->file = stand_in(fleet, STAND_IN_FILE, host->file);
        replace_report(host, anonymous_report(fleet, host->report));
    }
    FOR_EACH (host, snapshot->hosts) {
        FOR_EACH (older, host->superseded)
            older->file = stand_in(fleet, STAND_IN_FILE, older->file);
        if (host->misdated)
            host->misdated->file = stand_in(fleet, STAND_IN_FILE, host->misdated->file);
    }
    FOR_EACH (namesakes, snapshot->namesakes)
        namesakes->name = shown_host_name(fleet, namesakes->name);
}

void anonymise_inputs(Fleet *fleet)
{
    FOR_EACH (bad, fleet->skipped) {
        const char *file = stand_in(fleet, STAND_IN_FILE, bad->file);
        *bad = (SkippedFile){file, anonymous_refusal(fleet->arena, bad->reason, bad->file, file)};
    }
    FOR_EACH (path, fleet->passed_over)
        *path = stand_in(fleet, STAND_IN_FILE, *path);
    Policy *policy = &fleet->request.policy;
    policy->file = policy->file ? stand_in(fleet, STAND_IN_FILE, policy->file) : NULL;
    FOR_EACH (rule, policy->expectations)
        rule->hosts.text = LEFT_OUT;
    FOR_EACH (rule, policy->acceptances)
        rule->hosts.text = rule->reason = LEFT_OUT;
}

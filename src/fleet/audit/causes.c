// Findings as people read them: one entry for each cause, however many hosts and paths it touches.
#include "base/strings.h"
#include "fleet/audit/findings.h"
#include "fleet/audit/hostlist.h"

// A fact: findings that say the same, in different places.
typedef VECTOR(const Finding *) SharedFinding;
typedef VECTOR(SharedFinding) SharedFindings;

// Facts of one kind that hold in the very same places, as all that a bad setting takes from a driver do.
typedef struct {
    SharedFindings facts;
    const Finding *first;
    const char *headline;
    Names host_names;
    size_t number;
} FindingCause;

static const Node *model_of(const Finding *finding)
{
    return finding->device ? finding->device->name : NULL;
}

static Hash128 standing_of(const Finding *finding)
{
    return HASH_OF(
        KEY_OF(&finding_kinds[finding->kind], model_of(finding), finding->acceptance, finding->expectation),
        finding->state);
}

static Hash128 fact_key(const Finding *finding)
{
    bool has_own_values = finding_kinds[finding->kind].has_own_values;
    const void *claim[] = {finding->path, finding->relation, has_own_values ? NULL : finding->value,
                           has_own_values && !finding->relation ? NULL : finding->expected};
    return HASH_OF(standing_of(finding), claim);
}

// By host as the snapshot has them, with those that have no report last, and else as they were found.
static int compare_places(const void *left, const void *right)
{
    const Finding *first = *(const Finding *const *)left, *second = *(const Finding *const *)right;
    if (!first->host || !second->host)
        return first->host || second->host ? COMPARE(!first->host, !second->host)
                                           : compare_naturally(first->host_name, second->host_name);
    int order = COMPARE(first->host, second->host);
    order = order || !first->device || !second->device ? order : COMPARE(first->device, second->device);
    return OR_ELSE(order, COMPARE(first, second));
}

static SharedFindings gather_facts(Arena *arena, Findings findings)
{
    SharedFindings facts = {0};
    Numbering keys = numbering_new(arena, findings.count);
    FOR_EACH (finding, findings) {
        if (finding->is_repeat)
            continue;
        size_t number = number_of(&keys, fact_key(finding));
        if (number >= facts.count)
            PUSH(arena, facts, (SharedFinding){0});
        PUSH(arena, facts.items[number], finding);
    }
    FOR_EACH (fact, facts)
        SORT(*fact, compare_places);
    return facts;
}

static Names host_names_of(Arena *arena, SharedFinding fact)
{
    Names names = {0};
    FOR_EACH (finding, fact)
        if (finding == fact.items || finding[0]->host_name != finding[-1]->host_name)
            PUSH(arena, names, (*finding)->host_name);
    return names;
}

static const char *word_for(Arena *arena, const char *blank, SharedFinding fact, size_t host_count)
{
    const Finding *first = fact.items[0];
    if (equals(blank, "have") || equals(blank, "do"))
        return host_count > 1 ? blank : equals(blank, "do") ? "does" : "has";
    if (equals(blank, "cards")) {
        const char *model = OR_ELSE(node_text(model_of(first)), "unnamed");
        if (!first->device)
            return "a number of GPUs";
        return fact.count == 1 ? arena_printf(arena, "1 %s card", model)
                               : arena_printf(arena, "%zu %s cards", fact.count, model);
    }
    const char *text = finding_value_text(arena, equals(blank, "value") ? first->value : first->expected);
    return OR_ELSE(text, "unknown");
}

// Such as "12 hosts have 7 of 8 GPUs".
static const char *headline_of(Arena *arena, SharedFinding fact, size_t host_count)
{
    Names words = {0};
    PUSH(arena, words, arena_printf(arena, "%zu host%s ", host_count, host_count == 1 ? "" : "s"));
    for (const char *rest = finding_kinds[fact.items[0]->kind].predicate; *rest;) {
        bool is_blank = *rest == '{';
        size_t length = strcspn(rest += is_blank, "{}");
        const char *piece = arena_strndup(arena, rest, length);
        PUSH(arena, words, is_blank ? word_for(arena, piece, fact, host_count) : piece);
        rest += length + is_blank;
    }
    return join(arena, words, "");
}

// The worst first, and of one kind what is new, then what is widespread.
static int compare_causes(const void *left, const void *right)
{
    const FindingCause *first = left, *second = right;
    int order = OR_ELSE(COMPARE(first->first->kind, second->first->kind),
                        COMPARE(first->first->state, second->first->state));
    order = OR_ELSE(order, COMPARE(second->host_names.count, first->host_names.count));
    return OR_ELSE(order, COMPARE(first->number, second->number));
}

static void add_value(DraftStore *drafts, Draft *object, const char *key, const Node *value)
{
    yyjson_mut_obj_add_val(drafts, object, key, node_to_draft(drafts, value));
}

static void add_text(DraftStore *drafts, Draft *object, const char *key, const char *text)
{
    yyjson_mut_obj_add_val(drafts, object, key,
                           text ? yyjson_mut_str(drafts, text) : yyjson_mut_null(drafts));
}

// Only what it does not share with `usual`.
static void draft_place(Fleet *fleet, Draft *place, const Finding *finding, const Finding *usual)
{
    DraftStore *drafts = fleet->drafts;
    if (finding->host)
        yyjson_mut_obj_add_uint(drafts, place, "host", host_number(fleet, finding->host));
    else
        add_text(drafts, place, "name", finding->host_name);
    if (finding->device) {
        add_value(drafts, place, "deviceIndex", NODE_AT(finding->device->node, "index"));
        if (NODE_TEXT(finding->device->summary, "uuid"))
            add_value(drafts, place, "uuid", NODE_AT(finding->device->summary, "uuid"));
    }
    if (finding_address(finding))
        add_text(drafts, place, "pciAddress", finding_address(finding));
    if (finding->value != usual->value)
        add_value(drafts, place, "value", finding->value);
    if (finding->expected != usual->expected)
        add_value(drafts, place, "expected", finding->expected);
    if (finding->detail != usual->detail)
        add_text(drafts, place, "detail", finding->detail);
}

static void draft_fact(Fleet *fleet, Draft *entry, SharedFinding fact)
{
    DraftStore *drafts = fleet->drafts;
    const Finding *usual = fact.items[0];
    bool varies = false, detail_varies = false;
    FOR_EACH (finding, fact) {
        varies |= (*finding)->value != usual->value;
        detail_varies |= (*finding)->detail != usual->detail;
    }
    add_text(drafts, entry, "path", usual->path);
    add_value(drafts, entry, "value", usual->value);
    add_value(drafts, entry, "expected", usual->expected);
    add_text(drafts, entry, "detail", usual->detail);
    add_text(drafts, entry, "relation", usual->relation);
    yyjson_mut_obj_add_bool(drafts, entry, "varies", varies);
    yyjson_mut_obj_add_bool(drafts, entry, "detailVaries", detail_varies);
    Draft *places = yyjson_mut_obj_add_arr(drafts, entry, "places");
    FOR_EACH (finding, fact)
        draft_place(fleet, yyjson_mut_arr_add_obj(drafts, places), *finding, usual);
}

static void draft_cause(Fleet *fleet, Draft *entry, const FindingCause *cause)
{
    static const char *const STATES[] = {
        [FINDING_IS_NEW] = "new", [FINDING_IS_STILL_THERE] = "still", [FINDING_IS_RESOLVED] = "resolved"};
    DraftStore *drafts = fleet->drafts;
    Arena *scratch = fleet->pool.scratch;
    const Finding *first = cause->first;
    const FindingKindInfo *kind = &finding_kinds[first->kind];
    add_text(drafts, entry, "kind", kind->name);
    add_text(drafts, entry, "severity", finding_severity_name(kind->severity));
    add_text(drafts, entry, "message", kind->message);
    add_value(drafts, entry, "model", model_of(first));
    if (first->state != FINDING_UNCOMPARED)
        add_text(drafts, entry, "state", STATES[first->state]);
    if (first->acceptance) {
        add_text(drafts, entry, "reason", first->acceptance->reason);
        add_text(drafts, entry, "until", first->acceptance->until);
    }
    yyjson_mut_obj_add_bool(drafts, entry, "fails", kind->severity >= fleet->request.fail_on);
    yyjson_mut_obj_add_strcpy(drafts, entry, "headline", cause->headline);
    yyjson_mut_obj_add_strcpy(drafts, entry, "hostList",
                              join(scratch, fold_host_names(scratch, cause->host_names), ","));
    yyjson_mut_obj_add_uint(drafts, entry, "hostCount", cause->host_names.count);
    Draft *facts = yyjson_mut_obj_add_arr(drafts, entry, "facts");
    FOR_EACH (fact, cause->facts)
        draft_fact(fleet, yyjson_mut_arr_add_obj(drafts, facts), *fact);
}

void draft_causes(Fleet *fleet, Draft *document)
{
    Arena *scratch = fleet->pool.scratch;
    arena_reset(scratch);
    SharedFindings facts = gather_facts(scratch, fleet->now.findings);
    VECTOR(FindingCause) causes = {0};
    Numbering keys = numbering_new(scratch, facts.count);
    FOR_EACH (fact, facts) {
        Names names = host_names_of(scratch, *fact);
        const char *headline = headline_of(scratch, *fact, names.count);
        Hash128 key = hash128_bytes(standing_of(fact->items[0]), headline, strlen(headline));
        size_t number = number_of(&keys, hash128_bytes(key, names.items, names.count * sizeof *names.items));
        if (number >= causes.count)
            PUSH(scratch, causes, (FindingCause){{0}, fact->items[0], headline, names, number});
        PUSH(scratch, causes.items[number].facts, *fact);
    }
    SORT(causes, compare_causes);
    Draft *open = yyjson_mut_obj_add_arr(fleet->drafts, document, "findings");
    Draft *accepted = yyjson_mut_obj_add_arr(fleet->drafts, document, "accepted");
    Draft *resolved = yyjson_mut_obj_add_arr(fleet->drafts, document, "resolved");
    FOR_EACH (cause, causes) {
        Draft *list = cause->first->state == FINDING_IS_RESOLVED ? resolved
                      : cause->first->acceptance                 ? accepted
                                                                 : open;
        draft_cause(fleet, yyjson_mut_arr_add_obj(fleet->drafts, list), cause);
    }
}

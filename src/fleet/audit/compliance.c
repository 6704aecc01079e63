// Which machines meet the requirements, and what holds the others back.
#include "base/strings.h"
#include "fleet/audit/model.h"
#include "fleet/audit/variant.h"
#include "query/tally.h"

typedef struct {
    Fleet *fleet;
    Memo *results; // by variant and profile
} Checking;

// Stands in the memo where the variant cannot answer for its devices.
static const Node ASK_EACH_DEVICE;

static Verdict verdict_of(const Node *result)
{
    const char *name = NODE_TEXT(result, "verdict");
    return equals(name, verdict_name(VERDICT_PASS))   ? VERDICT_PASS
           : equals(name, verdict_name(VERDICT_FAIL)) ? VERDICT_FAIL
                                                      : VERDICT_UNKNOWN;
}

static const Node *result_node(Pool *pool, const Profile *profile, const CheckResult *result)
{
    DraftStore *drafts = draft_store_new(pool->scratch);
    Draft *object = yyjson_mut_obj(drafts);
    yyjson_mut_obj_add_str(drafts, object, "profile", profile->name);
    draft_check_result(drafts, object, result);
    return node_from_draft(pool, object);
}

// `view` is made when it is first needed.
static const Node *check_variant(Checking *checking, Pool *pool, const Profile *profile, const Node *variant,
                                 const DeviceView **view)
{
    if (equals(profile->name, "--require")) // it may name anything, a UUID or the host's kernel too
        return &ASK_EACH_DEVICE;
    const Node *answer = memo_get(checking->results, KEY_OF(variant, profile));
    if (answer)
        return answer;
    *view = *view ? *view : variant_view(pool->scratch, variant);
    CheckResult result = check_device(pool->scratch, profile, *view);
    bool needs_more = false;
    FOR_EACH (unmet, result.unmet)
        needs_more |= variant_omits_path(pool->scratch, unmet->path);
    answer = needs_more ? &ASK_EACH_DEVICE : result_node(pool, profile, &result);
    return memo_put(checking->results, pool->kept, KEY_OF(variant, profile), answer);
}

// `report` is the host's, made when it is first needed.
static void check_gpu(Checking *checking, Pool *pool, Gpu *gpu, Json **report)
{
    Profiles profiles = checking->fleet->request.profiles;
    const DeviceView *view = NULL;
    gpu->results = ARENA_ARRAY(pool->kept, const Node *, profiles.count);
    for (size_t i = 0; i < profiles.count; i++) {
        const Profile *profile = &profiles.items[i];
        gpu->results[i] = check_variant(checking, pool, profile, gpu->variant, &view);
        if (gpu->results[i] == &ASK_EACH_DEVICE) {
            *report = *report ? *report : node_to_json(pool->scratch, gpu->host->report);
            Json *device = yyjson_arr_get(JSON_AT(*report, "devices"), (size_t)(gpu - gpu->host->gpus.items));
            CheckResult result =
                check_device(pool->scratch, profile, view_device(pool->scratch, *report, device));
            gpu->results[i] = result_node(pool, profile, &result);
        }
        gpu->verdict = worse_verdict(gpu->verdict, verdict_of(gpu->results[i]));
    }
}

static MachineTally start_tally(const Fleet *fleet, const Host *host)
{
    MachineTally tally = {.every_device = fleet->request.every_device};
    NODE_EACH (problem, NODE_AT(host->report, "problems"))
        tally.is_incomplete |= equals(NODE_TEXT(*problem, "severity"), "error");
    return tally;
}

static Verdict finish_tally(const MachineTally *tally, const Host *host)
{
    return host_gave_no_report(host) ? VERDICT_UNKNOWN : machine_verdict(tally);
}

static void check_host(Worker *worker, size_t index, void *context)
{
    Checking *checking = context;
    Host *host = &checking->fleet->now.hosts.items[index];
    MachineTally tally = start_tally(checking->fleet, host);
    Json *report = NULL;
    FOR_EACH (gpu, host->gpus) {
        check_gpu(checking, &worker->pool, gpu, &report);
        tally_device(&tally, gpu->verdict, gpu->is_software);
    }
    host->verdict = finish_tally(&tally, host);
}

void check_fleet(Fleet *fleet)
{
    Checking checking = {fleet,
                         memo_new(fleet->arena, fleet->now.gpus.count * fleet->request.profiles.count)};
    workers_run(fleet->workers, "Checking requirements", fleet->now.hosts.count, check_host, &checking);
    FOR_EACH (host, fleet->now.hosts)
        fleet->verdict = worse_verdict(fleet->verdict, host->verdict);
}

// One requirement, and the machines that it holds back.
typedef struct {
    const Node *unmet;
    size_t number;
    size_t counts[VERDICT_FAIL + 1];
    const Host *last_host;
} Blocker;

typedef struct {
    Arena *arena;
    Numbering keys;
    VECTOR(Blocker) blockers;
    size_t hosts_without_gpu;
} Ranking;

static void count_blockers(Ranking *ranking, const Host *host, const Node *result)
{
    NODE_EACH (unmet, NODE_AT(result, "unmet")) {
        size_t number =
            number_of(&ranking->keys, KEY_OF(NODE_AT(*unmet, "path"), NODE_AT(*unmet, "required")));
        if (number == ranking->blockers.count)
            PUSH(ranking->arena, ranking->blockers, (Blocker){*unmet, number});
        Blocker *blocker = &ranking->blockers.items[number];
        blocker->counts[verdict_of(*unmet)] += blocker->last_host != host;
        blocker->last_host = host;
    }
}

static bool is_nearer(const Node *result, const Node *other)
{
    if (verdict_of(result) != verdict_of(other))
        return verdict_of(result) < verdict_of(other);
    return node_count(NODE_AT(result, "unmet")) < node_count(NODE_AT(other, "unmet"));
}

// Where one GPU would do, a machine is held back only by what its nearest one lacks.
static Verdict rank_host(const Fleet *fleet, Ranking *ranking, const Host *host, size_t profile)
{
    MachineTally tally = start_tally(fleet, host);
    const Node *nearest = NULL;
    bool has_gpu = false;
    FOR_EACH (gpu, host->gpus) {
        const Node *result = gpu->results[profile];
        if (!tally_device(&tally, verdict_of(result), gpu->is_software))
            continue;
        has_gpu = true;
        if (tally.every_device)
            count_blockers(ranking, host, result);
        else if (!nearest || is_nearer(result, nearest))
            nearest = result;
    }
    count_blockers(ranking, host, nearest);
    ranking->hosts_without_gpu += !has_gpu;
    return finish_tally(&tally, host);
}

static int compare_blockers(const void *left, const void *right)
{
    const Blocker *first = left, *second = right;
    for (Verdict verdict = VERDICT_FAIL; verdict != VERDICT_PASS; verdict--)
        if (first->counts[verdict] != second->counts[verdict])
            return first->counts[verdict] > second->counts[verdict] ? -1 : 1;
    return (first->number > second->number) - (first->number < second->number);
}

static Draft *draft_blocker(DraftStore *drafts, const Blocker *blocker)
{
    static const char *const KEYS[] = {"path", "relation", "required"};
    Draft *entry = yyjson_mut_obj(drafts);
    for (size_t i = 0; i < COUNT_OF(KEYS); i++)
        draft_set(drafts, entry, KEYS[i], node_to_draft(drafts, NODE_AT(blocker->unmet, KEYS[i])));
    yyjson_mut_obj_add_uint(drafts, entry, "hosts", blocker->counts[VERDICT_FAIL]);
    yyjson_mut_obj_add_uint(drafts, entry, "unknownHosts", blocker->counts[VERDICT_UNKNOWN]);
    return entry;
}

static Draft *draft_profile(Fleet *fleet, size_t profile)
{
    enum { EXPECTED_BLOCKER_COUNT = 1024 };
    DraftStore *drafts = fleet->drafts;
    arena_reset(fleet->pool.scratch);
    Ranking ranking = {fleet->pool.scratch, numbering_new(fleet->pool.scratch, EXPECTED_BLOCKER_COUNT)};
    size_t counts[VERDICT_FAIL + 1] = {0};
    FOR_EACH (host, fleet->now.hosts)
        counts[rank_host(fleet, &ranking, host, profile)]++;
    Draft *entry = yyjson_mut_obj(drafts);
    yyjson_mut_obj_add_str(drafts, entry, "profile", fleet->request.profiles.items[profile].name);
    for (Verdict verdict = VERDICT_PASS; verdict <= VERDICT_FAIL; verdict++)
        yyjson_mut_obj_add_uint(drafts, entry, verdict_name(verdict), counts[verdict]);
    yyjson_mut_obj_add_uint(drafts, entry, "withoutGpu", ranking.hosts_without_gpu);
    Draft *blockers = yyjson_mut_obj_add_arr(drafts, entry, "blockers");
    SORT(ranking.blockers, compare_blockers);
    FOR_EACH (blocker, ranking.blockers)
        draft_append(blockers, draft_blocker(drafts, blocker));
    return entry;
}

// The document's lists of distinct results and of distinct unmet requirements.
typedef struct {
    DraftStore *drafts;
    Numbering result_numbers, unmet_numbers;
    Draft *results, *unmet;
} Lists;

static size_t list_unmet(Lists *lists, const Node *unmet)
{
    size_t number = number_of(&lists->unmet_numbers, KEY_OF(unmet));
    if (number == yyjson_mut_arr_size(lists->unmet))
        draft_append(lists->unmet, node_to_draft(lists->drafts, unmet));
    return number;
}

static size_t list_result(Lists *lists, const Node *result)
{
    DraftStore *drafts = lists->drafts;
    size_t number = number_of(&lists->result_numbers, KEY_OF(result));
    if (number < yyjson_mut_arr_size(lists->results))
        return number;
    Draft *entry = yyjson_mut_arr_add_obj(drafts, lists->results);
    yyjson_mut_obj_add_str(drafts, entry, "profile", NODE_TEXT(result, "profile"));
    yyjson_mut_obj_add_str(drafts, entry, "verdict", NODE_TEXT(result, "verdict"));
    Draft *numbers = yyjson_mut_obj_add_arr(drafts, entry, "unmet");
    NODE_EACH (unmet, NODE_AT(result, "unmet"))
        yyjson_mut_arr_add_uint(drafts, numbers, list_unmet(lists, *unmet));
    return number;
}

void draft_compliance(Fleet *fleet, Draft *document)
{
    DraftStore *drafts = fleet->drafts;
    size_t profile_count = fleet->request.profiles.count;
    Draft *profiles = yyjson_mut_obj_add_arr(drafts, document, "compliance");
    for (size_t i = 0; i < profile_count; i++)
        draft_append(profiles, draft_profile(fleet, i));

    const Host *host = fleet->now.hosts.items;
    DRAFT_EACH (entry, DRAFT_AT(document, "hosts"))
        yyjson_mut_obj_add_str(drafts, entry, "verdict", verdict_name(host++->verdict));
    Lists lists = {drafts, numbering_new(fleet->arena, fleet->now.gpus.count),
                   numbering_new(fleet->arena, fleet->now.gpus.count * 4 + 1024),
                   yyjson_mut_obj_add_arr(drafts, document, "results"),
                   yyjson_mut_obj_add_arr(drafts, document, "unmet")};
    const Gpu *gpu = fleet->now.gpus.items;
    DRAFT_EACH (entry, DRAFT_AT(document, "gpus")) {
        Draft *numbers = yyjson_mut_obj_add_arr(drafts, entry, "results");
        for (size_t i = 0; i < profile_count; i++)
            yyjson_mut_arr_add_uint(drafts, numbers, list_result(&lists, gpu->results[i]));
        gpu++;
    }
}

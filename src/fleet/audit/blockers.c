// For each profile, the requirements that hold hosts back, and the results that the document lists.
#include "base/strings.h"
#include "fleet/audit/compliance.h"

// One requirement, and the hosts that it holds back.
typedef struct {
    const Node *unmet;
    size_t number;
    size_t counts[VERDICT_FAIL + 1];
    size_t alone; // hosts that would pass without it
    const Host *last_host;
    size_t devices_alone; // those of the last host that it alone holds back
} HostBlocker;

// What is read from an unmet requirement. Thousands of hosts share each, so it is read once.
typedef struct {
    size_t blocker;
    bool fails;
} UnmetFacts;

typedef struct {
    Arena *arena;
    Numbering keys, unmet_numbers;
    VECTOR(HostBlocker) blockers;
    VECTOR(UnmetFacts) facts;
} BlockerRanking;

static UnmetFacts facts_of_unmet(BlockerRanking *ranking, const Node *unmet)
{
    size_t place = number_of(&ranking->unmet_numbers, KEY_OF(unmet));
    if (place < ranking->facts.count)
        return ranking->facts.items[place];
    UnmetFacts facts = {number_of(&ranking->keys, KEY_OF(NODE_AT(unmet, "path"), NODE_AT(unmet, "relation"),
                                                         NODE_AT(unmet, "required"))),
                        equals(NODE_TEXT(unmet, "verdict"), verdict_name(VERDICT_FAIL))};
    if (facts.blocker >= ranking->blockers.count)
        PUSH(ranking->arena, ranking->blockers, (HostBlocker){unmet, facts.blocker});
    PUSH(ranking->arena, ranking->facts, facts);
    return facts;
}

static void count_blockers(BlockerRanking *ranking, const Host *host, const DeviceResult *result,
                           size_t devices_at_fault)
{
    const bool *blocks_alone = result->blocks_alone;
    NODE_EACH (unmet, result->unmet) {
        UnmetFacts facts = facts_of_unmet(ranking, *unmet);
        HostBlocker *blocker = &ranking->blockers.items[facts.blocker];
        if (blocker->last_host != host) {
            blocker->counts[facts.fails ? VERDICT_FAIL : VERDICT_UNKNOWN]++;
            blocker->last_host = host;
            blocker->devices_alone = 0;
        }
        if (*blocks_alone++ && facts.fails)
            blocker->alone += ++blocker->devices_alone == devices_at_fault;
    }
}

static int compare_blockers(const void *left, const void *right)
{
    const HostBlocker *first = left, *second = right;
    for (Verdict verdict = VERDICT_FAIL; verdict != VERDICT_PASS; verdict--)
        if (first->counts[verdict] != second->counts[verdict])
            return first->counts[verdict] > second->counts[verdict] ? -1 : 1;
    return COMPARE(first->number, second->number);
}

static Draft *draft_blocker(DraftStore *drafts, const HostBlocker *blocker)
{
    static const char *const KEYS[] = {"path", "relation", "required"};
    Draft *entry = yyjson_mut_obj(drafts);
    for (size_t i = 0; i < COUNT_OF(KEYS); i++)
        draft_set(drafts, entry, KEYS[i], node_to_draft(drafts, NODE_AT(blocker->unmet, KEYS[i])));
    yyjson_mut_obj_add_uint(drafts, entry, "hosts", blocker->counts[VERDICT_FAIL]);
    yyjson_mut_obj_add_uint(drafts, entry, "unknownHosts", blocker->counts[VERDICT_UNKNOWN]);
    yyjson_mut_obj_add_uint(drafts, entry, "alone", blocker->alone);
    return entry;
}

static Draft *draft_profile(Fleet *fleet, size_t profile)
{
    enum { EXPECTED_BLOCKER_COUNT = 1024 };
    DraftStore *drafts = fleet->drafts;
    arena_reset(fleet->pool.scratch);
    BlockerRanking ranking = {fleet->pool.scratch, numbering_new(fleet->pool.scratch, EXPECTED_BLOCKER_COUNT),
                              numbering_new(fleet->pool.scratch, EXPECTED_BLOCKER_COUNT)};
    size_t counts[VERDICT_FAIL + 1] = {0}, without_gpu = 0;
    FOR_EACH (host, fleet->now.hosts) {
        const DeviceResult **results = host->results + profile * host->devices.count;
        HostJudgement judgement = judge_host(ranking.arena, host, results, fleet->request.every_device);
        FOR_EACH (place, judgement.at_fault)
            count_blockers(&ranking, host, results[*place], judgement.at_fault.count);
        counts[judgement.verdict]++;
        without_gpu += !host->gpu_count;
    }
    Draft *entry = yyjson_mut_obj(drafts);
    yyjson_mut_obj_add_str(drafts, entry, "profile", fleet->request.profiles.items[profile].name);
    for (Verdict verdict = VERDICT_PASS; verdict <= VERDICT_FAIL; verdict++)
        yyjson_mut_obj_add_uint(drafts, entry, verdict_name(verdict), counts[verdict]);
    yyjson_mut_obj_add_uint(drafts, entry, "withoutGpu", without_gpu);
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
} ResultLists;

static size_t list_unmet(ResultLists *lists, const Node *unmet)
{
    size_t number = number_of(&lists->unmet_numbers, KEY_OF(unmet));
    if (number == yyjson_mut_arr_size(lists->unmet))
        draft_append(lists->unmet, node_to_draft(lists->drafts, unmet));
    return number;
}

static size_t list_result(ResultLists *lists, const DeviceResult *result)
{
    DraftStore *drafts = lists->drafts;
    size_t number = number_of(&lists->result_numbers,
                              KEY_OF(result->profile, verdict_name(result->verdict), result->unmet));
    if (number < yyjson_mut_arr_size(lists->results))
        return number;
    Draft *entry = yyjson_mut_arr_add_obj(drafts, lists->results);
    yyjson_mut_obj_add_str(drafts, entry, "profile", result->profile->name);
    yyjson_mut_obj_add_str(drafts, entry, "verdict", verdict_name(result->verdict));
    Draft *numbers = yyjson_mut_obj_add_arr(drafts, entry, "unmet");
    NODE_EACH (unmet, result->unmet)
        yyjson_mut_arr_add_uint(drafts, numbers, list_unmet(lists, *unmet));
    return number;
}

void draft_compliance(Fleet *fleet, Draft *document)
{
    DraftStore *drafts = fleet->drafts;
    size_t profile_count = fleet->request.profiles.count, device_count = fleet->now.devices.count;
    Draft *profiles = yyjson_mut_obj_add_arr(drafts, document, "compliance");
    for (size_t i = 0; i < profile_count; i++)
        draft_append(profiles, draft_profile(fleet, i));

    ResultLists lists = {drafts, numbering_new(fleet->arena, device_count),
                         numbering_new(fleet->arena, device_count * 4 + 1024),
                         yyjson_mut_obj_add_arr(drafts, document, "results"),
                         yyjson_mut_obj_add_arr(drafts, document, "unmet")};
    const HostDevice *device = fleet->now.devices.items;
    DRAFT_EACH (entry, DRAFT_AT(document, "devices")) {
        const Host *host = device->host;
        const DeviceResult **results = host->results + (device++ - host->devices.items);
        Draft *numbers = yyjson_mut_obj_add_arr(drafts, entry, "results");
        for (size_t i = 0; i < profile_count; i++)
            yyjson_mut_arr_add_uint(drafts, numbers, list_result(&lists, results[i * host->devices.count]));
    }
}

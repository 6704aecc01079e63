#include "fleet/survey/requirements.h"

#include "base/strings.h"
#include "fleet/survey/values.h"

enum { EXPECTED_BLOCKER_COUNT = 1024 };

// An outcome is an array of these arrays. The last three hold requirements.
enum { OUTCOME_VERDICTS, OUTCOME_FAILED, OUTCOME_ALONE, OUTCOME_UNKNOWN, OUTCOME_SIZE };

// A requirement is an array of these, so that it is one node on whichever device it is unmet.
static const char *const REQUIREMENT_KEYS[] = {"path", "relation", "required"};

// One requirement that a device does not meet, over all the profiles.
typedef struct {
    const Node *requirement;
    Verdict verdict;
    size_t profiles_blocked_alone;
} Obstacle;

typedef VECTOR(Obstacle) Obstacles;

static const Node *requirement_of(Pool *pool, const Unmet *unmet)
{
    const Node *parts[] = {node_string(pool, unmet->path), node_string(pool, unmet->relation),
                           unmet->required ? node_from_json(pool, unmet->required) : node_string(pool, NULL)};
    return node_array(pool, (Nodes){parts, COUNT_OF(parts)});
}

static void add_obstacles(Pool *pool, Obstacles *obstacles, UnmetList list)
{
    size_t first = obstacles->count;
    const Node **counted_alone = ARENA_ARRAY(pool->scratch, const Node *, first + list.count);
    FOR_EACH (unmet, list) {
        const Node *requirement = requirement_of(pool, unmet);
        size_t at = 0;
        while (at < obstacles->count && obstacles->items[at].requirement != requirement)
            at++;
        if (at == obstacles->count)
            PUSH(pool->scratch, *obstacles, (Obstacle){requirement, unmet->verdict});
        // Two alternatives of one profile may ask for the same.
        if (unmet->blocks_alone && !counted_alone[at]) {
            counted_alone[at] = requirement;
            obstacles->items[at].profiles_blocked_alone++;
        }
    }
}

const Node *check_requirements(Pool *pool, Profiles profiles, const DeviceView *view)
{
    Nodes lists[OUTCOME_SIZE] = {0};
    Obstacles obstacles = {0};
    size_t profiles_unmet = 0;
    FOR_EACH (profile, profiles) {
        CheckResult result = check_device(pool->scratch, profile, view);
        PUSH(pool->scratch, lists[OUTCOME_VERDICTS], node_uint(pool, result.verdict));
        profiles_unmet += result.verdict != VERDICT_PASS;
        add_obstacles(pool, &obstacles, result.unmet);
    }
    FOR_EACH (obstacle, obstacles) {
        bool has_failed = obstacle->verdict == VERDICT_FAIL;
        PUSH(pool->scratch, lists[has_failed ? OUTCOME_FAILED : OUTCOME_UNKNOWN], obstacle->requirement);
        if (has_failed && obstacle->profiles_blocked_alone == profiles_unmet)
            PUSH(pool->scratch, lists[OUTCOME_ALONE], obstacle->requirement);
    }
    const Node *outcome[OUTCOME_SIZE];
    for (size_t i = 0; i < OUTCOME_SIZE; i++)
        outcome[i] = node_array(pool, lists[i]);
    return node_array(pool, (Nodes){outcome, OUTCOME_SIZE});
}

// Of the profiles from `first` up to `end`, taken together.
static void draft_verdicts(DraftStore *drafts, Draft *object, SurveyedDevices devices, size_t first,
                           size_t end)
{
    size_t counts[VERDICT_FAIL + 1] = {0};
    FOR_EACH (device, devices) {
        Verdict verdict = VERDICT_PASS;
        for (size_t i = first; i < end; i++)
            verdict = worse_verdict(verdict, (Verdict)yyjson_get_uint(node_head(
                                                 (*device)->outcome->items[OUTCOME_VERDICTS]->items[i])));
        counts[verdict]++;
    }
    static const Verdict ORDER[] = {VERDICT_PASS, VERDICT_FAIL, VERDICT_UNKNOWN};
    for (size_t i = 0; i < COUNT_OF(ORDER); i++)
        yyjson_mut_obj_add_uint(drafts, object, verdict_name(ORDER[i]), counts[ORDER[i]]);
}

typedef struct {
    const Node *requirement;
    size_t counts[OUTCOME_SIZE];
} RequirementCost;

typedef VECTOR(RequirementCost) RequirementCosts;

// What gains most comes first.
static int compare_costs(const void *left, const void *right)
{
    static const size_t ORDER[] = {OUTCOME_ALONE, OUTCOME_FAILED, OUTCOME_UNKNOWN};
    const RequirementCost *first = left, *second = right;
    for (size_t i = 0; i < COUNT_OF(ORDER); i++)
        if (first->counts[ORDER[i]] != second->counts[ORDER[i]])
            return first->counts[ORDER[i]] > second->counts[ORDER[i]] ? -1 : 1;
    return compare_nodes(first->requirement, second->requirement);
}

static RequirementCosts count_costs(Arena *arena, SurveyedDevices devices)
{
    RequirementCosts costs = {0};
    Numbering numbering = numbering_new(arena, EXPECTED_BLOCKER_COUNT);
    FOR_EACH (device, devices)
        for (size_t list = OUTCOME_FAILED; list < OUTCOME_SIZE; list++)
            NODE_EACH (requirement, (*device)->outcome->items[list]) {
                size_t number = number_of(&numbering, KEY_OF(*requirement));
                if (number == costs.count)
                    PUSH(arena, costs, (RequirementCost){*requirement});
                costs.items[number].counts[list]++;
            }
    SORT(costs, compare_costs);
    return costs;
}

Draft *draft_requirements(DraftStore *drafts, Profiles profiles, SurveyedDevices devices,
                          size_t most_blockers)
{
    Draft *object = yyjson_mut_obj(drafts);
    draft_verdicts(drafts, object, devices, 0, profiles.count);
    Draft *each_profile = yyjson_mut_obj_add_arr(drafts, object, "profiles");
    for (size_t i = 0; i < profiles.count; i++) {
        Draft *entry = yyjson_mut_arr_add_obj(drafts, each_profile);
        yyjson_mut_obj_add_str(drafts, entry, "name", profiles.items[i].name);
        draft_verdicts(drafts, entry, devices, i, i + 1);
    }
    Draft *blockers = yyjson_mut_obj_add_arr(drafts, object, "blockers");
    RequirementCosts costs = count_costs(drafts->alc.ctx, devices);
    for (size_t i = 0; i < costs.count && i < most_blockers; i++) {
        const RequirementCost *cost = &costs.items[i];
        Draft *entry = yyjson_mut_arr_add_obj(drafts, blockers);
        for (size_t part = 0; part < COUNT_OF(REQUIREMENT_KEYS); part++)
            draft_set(drafts, entry, REQUIREMENT_KEYS[part],
                      node_to_draft(drafts, cost->requirement->items[part]));
        yyjson_mut_obj_add_uint(drafts, entry, "blocks", cost->counts[OUTCOME_FAILED]);
        yyjson_mut_obj_add_uint(drafts, entry, "alone", cost->counts[OUTCOME_ALONE]);
        yyjson_mut_obj_add_uint(drafts, entry, "unknown", cost->counts[OUTCOME_UNKNOWN]);
    }
    return object;
}

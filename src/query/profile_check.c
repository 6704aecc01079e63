#include "query/profile_check.h"

#include "base/strings.h"
#include "query/condition_check.h"

// Finding the requirements that repeat another takes quadratic time. Real profiles stay far below this.
enum { MOST_SEARCHED_FOR_REPEATS = 10000 };

// An unmet requirement, with the condition behind it.
typedef struct {
    Unmet unmet;
    const Condition *condition;
    const CapabilityBlock *block;
    const Alternatives *choice; // that the block is one of
} Shortfall;

typedef VECTOR(Shortfall) Shortfalls;

static Verdict check_block(ConditionChecker *checker, const CapabilityBlock *block,
                           const Alternatives *choice, Shortfalls *shortfalls)
{
    bool is_alternative = choice->count > 1;
    Verdict verdict = VERDICT_PASS;
    FOR_EACH (condition, block->conditions) {
        // Outside alternatives, a false feature is one that the profile does not need.
        if (condition->kind == CONDITION_FALSE_FEATURE && !is_alternative)
            continue;
        Unmet unmet = check_condition(checker, condition);
        if (unmet.verdict == VERDICT_PASS)
            continue;
        unmet.alternative = is_alternative ? block->name : NULL;
        PUSH(checker->arena, *shortfalls, (Shortfall){unmet, condition, block, choice});
        verdict = worse_verdict(verdict, unmet.verdict);
    }
    return verdict;
}

// Profiles repeat what they inherit, and name a promoted member in both its structs.
static inline bool ask_the_same(const Condition *one, const Condition *other)
{
    bool are_twins = one->twin.member && one->twin.member == other->field.member;
    if (one->kind != other->kind || (!are_twins && one->field.member != other->field.member))
        return false;
    return (are_twins || (one->path_hash == other->path_hash && equals(one->path, other->path))) &&
           yyjson_equals(one->required, other->required);
}

static bool block_asks(const CapabilityBlock *block, const Condition *wanted)
{
    FOR_EACH (condition, block->conditions)
        if (ask_the_same(condition, wanted))
            return true;
    return false;
}

static Verdict check_choice(ConditionChecker *checker, const Alternatives *choice, Shortfalls *shortfalls)
{
    size_t first = shortfalls->count;
    Verdict verdict = VERDICT_FAIL;
    FOR_EACH (block, *choice)
        verdict = better_verdict(verdict, check_block(checker, *block, choice, shortfalls));
    if (verdict == VERDICT_PASS)
        shortfalls->count = first;
    // What every alternative asks for is needed whichever is taken.
    for (size_t i = first; choice->count > 1 && i < shortfalls->count && i < MOST_SEARCHED_FOR_REPEATS; i++) {
        bool is_in_all = true;
        FOR_EACH (block, *choice)
            is_in_all = is_in_all && block_asks(*block, shortfalls->items[i].condition);
        if (is_in_all)
            shortfalls->items[i].unmet.alternative = NULL;
    }
    return verdict;
}

static bool is_repeat(const Shortfall *first, const Shortfall *second)
{
    return first->unmet.alternative == second->unmet.alternative &&
           ask_the_same(first->condition, second->condition);
}

// Whether each choice that falls short has a block that lacks nothing else. Shortfalls come block by block.
static bool blocks_alone(Shortfalls shortfalls, const Shortfall *blocker)
{
    bool block_would_pass = true, choice_would_pass = false;
    const Shortfall *end = shortfalls.items + shortfalls.count;
    FOR_EACH (each, shortfalls) {
        block_would_pass =
            block_would_pass && (each == blocker || ask_the_same(each->condition, blocker->condition));
        bool ends_choice = each + 1 == end || each[1].choice != each->choice;
        if (!block_would_pass && (!each->choice || each->choice->count == 1))
            return false;
        if (!ends_choice && each[1].block == each->block)
            continue;
        choice_would_pass |= block_would_pass;
        if (ends_choice && !choice_would_pass)
            return false;
        block_would_pass = true;
        choice_would_pass &= !ends_choice;
    }
    return true;
}

static UnmetList list_once(Arena *arena, Shortfalls shortfalls)
{
    UnmetList list = {0};
    for (Verdict verdict = VERDICT_FAIL; verdict != VERDICT_PASS; verdict--)
        FOR_EACH (shortfall, shortfalls) {
            bool is_new = shortfall->unmet.verdict == verdict;
            bool has_few = shortfalls.count <= MOST_SEARCHED_FOR_REPEATS;
            for (const Shortfall *earlier = shortfalls.items; is_new && has_few && earlier < shortfall;
                 earlier++)
                is_new = !is_repeat(earlier, shortfall);
            if (!is_new)
                continue;
            shortfall->unmet.blocks_alone = has_few && blocks_alone(shortfalls, shortfall);
            PUSH(arena, list, shortfall->unmet);
        }
    return list;
}

static Verdict check_api_version(const ConditionChecker *checker, const VulkanProfile *profile,
                                 Shortfalls *shortfalls)
{
    static const Condition API = {CONDITION_API_VERSION};
    const DeviceView *view = checker->view;
    if (view->api_version >= profile->api_version)
        return VERDICT_PASS;
    Verdict verdict = view->api_version ? VERDICT_FAIL : VERDICT_UNKNOWN;
    Unmet unmet = {"summary.apiVersion",
                   profile->api_text,
                   view_reading(view, JSON_AT(view->device, "summary", "apiVersion"), NULL),
                   verdict,
                   "at least",
                   view->api_version ? NULL : "not in the report"};
    PUSH(checker->arena, *shortfalls, (Shortfall){unmet, &API});
    return verdict;
}

CheckResult check_vulkan_profile(Arena *arena, const VulkanProfile *profile, const DeviceView *view)
{
    ConditionChecker checker = {arena, view};
    Shortfalls required = {0};
    Verdict verdict = check_api_version(&checker, profile, &required);
    FOR_EACH (choice, profile->required)
        verdict = worse_verdict(verdict, check_choice(&checker, choice, &required));
    return (CheckResult){verdict, list_once(arena, required)};
}

UnmetList unmet_optionals(Arena *arena, const VulkanProfile *profile, const DeviceView *view)
{
    ConditionChecker checker = {arena, view};
    Shortfalls optional = {0};
    FOR_EACH (choice, profile->optional) {
        size_t first = optional.count;
        check_choice(&checker, choice, &optional);
        for (; first < optional.count; first++)
            optional.items[first].unmet.optional =
                OR_ELSE(optional.items[first].unmet.alternative, choice->items[0]->name);
    }
    return list_once(arena, optional);
}

Footprint vulkan_profile_footprint(const VulkanProfile *profile)
{
    Footprint footprint = {READS_SUMMARY};
    const AlternativesList lists[] = {profile->required, profile->optional};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        FOR_EACH (choice, lists[i])
            FOR_EACH (block, *choice)
                FOR_EACH (condition, (*block)->conditions)
                    footprint = join_footprints(footprint, condition_footprint(condition));
    return footprint;
}

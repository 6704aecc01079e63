#include "query/profile_check.h"

#include "base/strings.h"
#include "model/video_profiles.h"
#include "query/members.h"

// The search takes quadratic time. Real profiles stay far below this.
enum { MOST_SEARCHED_FOR_REPEATS = 10000 };

typedef struct {
    Arena *arena;
    const DeviceView *view;
    Reading video_profiles;
    bool has_read_video;
} Checker;

// An unmet requirement, with the condition behind it.
typedef struct {
    Unmet unmet;
    const Condition *condition;
    const CapabilityBlock *block;
    const Alternatives *choice; // that the block is one of
} Shortfall;

typedef VECTOR(Shortfall) Shortfalls;

static const char *relation_of(Rule rule, Json *required)
{
    if (yyjson_is_bool(required))
        return "exactly";
    if (rule.limit & LIMIT_BITMASK || (rule.member && rule.member->counted_by))
        return "with";
    if (rule.limit & LIMIT_RANGE)
        return "covering";
    if (rule.limit & LIMIT_MUL)
        return "a divisor of";
    if (rule.limit & LIMIT_MIN)
        return rule.limit & LIMIT_POT ? "a power of two, at most" : "at most";
    if (rule.limit & (LIMIT_MAX | LIMIT_BITS))
        return rule.limit & LIMIT_POT ? "a power of two, at least" : "at least";
    return "exactly";
}

static Reading below(const DeviceView *view, Reading whole, const char *key, const Provider *providers)
{
    return whole.value ? view_reading(view, yyjson_obj_get(whole.value, key), providers) : whole;
}

static void judge(const Checker *checker, const Condition *condition, Reading actual, Unmet *unmet)
{
    unmet->actual = actual;
    unmet->verdict = limit_meets(condition->rule, checker->view, actual, condition->required);
}

// A core version has the last revision of what it took in, whatever number the driver lists.
static bool is_in_core(const DeviceView *view, const char *extension)
{
    const Source *source = registry_source(extension);
    const Source *successor = source ? registry_source(source->promoted_to) : NULL;
    return successor && successor->kind == SOURCE_CORE && view->api_version >= successor->version;
}

static void check_extension(Checker *checker, const Condition *condition, Unmet *unmet)
{
    Reading revision = view_extension(checker->view, condition->name);
    unmet->relation = "revision";
    // Files write 1, and some 0, for any revision; and some drivers report 0.
    bool needs_revision =
        yyjson_get_uint(condition->required) > 1 && !is_in_core(checker->view, condition->name);
    if (needs_revision || !revision.value)
        judge(checker, condition, revision, unmet);
    if (!revision.value && !registry_source(condition->name))
        unmet->reason = "neither capsdump's registry nor the report has this name";
}

static void check_field(Checker *checker, const Condition *condition, Unmet *unmet)
{
    Json *whole = view_struct(checker->view, condition->field.structure).value;
    if (is_outranked(condition->rule, whole, condition->required_struct))
        return;
    Reading field = view_field(checker->view, condition->field, condition->twin);
    judge(checker, condition, condition->name ? below(checker->view, field, condition->name, NULL) : field,
          unmet);
}

static void check_false_feature(Checker *checker, const Condition *condition, Unmet *unmet)
{
    unmet->actual = view_field(checker->view, condition->field, condition->twin);
    unmet->verdict = unmet->actual.presence == PRESENCE_UNKNOWN ? VERDICT_UNKNOWN
                     : yyjson_is_true(unmet->actual.value)      ? VERDICT_FAIL
                                                                : VERDICT_PASS;
}

static void check_format(Checker *checker, const Condition *condition, Unmet *unmet)
{
    const DeviceView *view = checker->view;
    const StructInfo *structure = condition->field.structure;
    const char *member = condition->field.member->name;
    Reading format = view_format(view, condition->name);
    Reading own = below(view, below(view, format, structure->name, structure->providers), member, NULL);
    judge(checker, condition, own, unmet);
    bool is_wide = equals(structure->name, "VkFormatProperties3");
    if (own.value || (!is_wide && !equals(structure->name, "VkFormatProperties")))
        return;
    // The two structs say the same in their lower 31 bits.
    Reading other =
        below(view, below(view, format, is_wide ? "VkFormatProperties" : "VkFormatProperties3", NULL), member,
              NULL);
    if (other.value && bits_of(condition->required) <= INT32_MAX)
        judge(checker, condition, other, unmet);
}

static void check_queue_family(Checker *checker, const Condition *condition, Unmet *unmet)
{
    const DeviceView *view = checker->view;
    Reading families = view_reading(view, JSON_AT(view->device, "queueFamilies"), NULL);
    unmet->relation = "a family with";
    unmet->verdict = families.value ? VERDICT_FAIL : VERDICT_UNKNOWN;
    unmet->actual = families;
    JSON_EACH (family, families.value)
        unmet->verdict =
            better_verdict(unmet->verdict, limit_meets((Rule){0}, view, view_reading(view, family, NULL),
                                                       condition->required));
    if (unmet->verdict == VERDICT_PASS || !families.value)
        return;
    // Of each family, show only the members that were asked about.
    DraftStore *drafts = draft_store_new(checker->arena);
    Draft *shown = yyjson_mut_arr(drafts);
    JSON_EACH (family, families.value) {
        Draft *members = yyjson_mut_arr_add_obj(drafts, shown);
        JSON_EACH_KEY (name, wanted, condition->required)
            JSON_EACH_KEY (key, value, wanted)
                yyjson_mut_obj_add_val(drafts, members, key,
                                       yyjson_val_mut_copy(drafts, JSON_AT(family, name, key)));
    }
    unmet->actual.value = json_from_draft(checker->arena, shown);
}

static void check_video_profile(Checker *checker, const Condition *condition, Unmet *unmet)
{
    if (!checker->has_read_video)
        checker->video_profiles = video_profiles_of(checker->arena, checker->view);
    checker->has_read_video = true;
    Json *short_one = NULL;
    bool is_unknown = checker->video_profiles.presence == PRESENCE_UNKNOWN;
    unmet->relation = "a video profile with";
    unmet->verdict = is_unknown ? VERDICT_UNKNOWN
                                : video_profiles_meet(checker->view, checker->video_profiles.value,
                                                      condition->required, &short_one);
    unmet->actual = (Reading){short_one    ? PRESENCE_PRESENT
                              : is_unknown ? PRESENCE_UNKNOWN
                                           : PRESENCE_UNSUPPORTED,
                              short_one};
}

static void check_count(Checker *checker, const Condition *condition, Unmet *unmet)
{
    Reading list = view_field(checker->view, condition->field, condition->twin);
    if (list.value)
        list.value = json_from_draft(
            checker->arena, yyjson_mut_uint(draft_store_new(checker->arena), yyjson_arr_size(list.value)));
    judge(checker, condition, list, unmet);
}

static void check_not_understood(Checker *checker, const Condition *condition, Unmet *unmet)
{
    unmet->verdict = VERDICT_UNKNOWN;
    unmet->actual.presence = PRESENCE_UNKNOWN;
    unmet->reason = arena_printf(checker->arena, "capsdump does not understand `%s` here", condition->name);
}

static void (*const CHECKS[])(Checker *, const Condition *, Unmet *) = {
    [CONDITION_EXTENSION] = check_extension,
    [CONDITION_FIELD] = check_field,
    [CONDITION_FALSE_FEATURE] = check_false_feature,
    [CONDITION_FORMAT] = check_format,
    [CONDITION_QUEUE_FAMILY] = check_queue_family,
    [CONDITION_VIDEO_PROFILE] = check_video_profile,
    [CONDITION_COUNT] = check_count,
    [CONDITION_NOT_UNDERSTOOD] = check_not_understood,
};

static Verdict check_block(Checker *checker, const CapabilityBlock *block, const Alternatives *choice,
                           Shortfalls *shortfalls)
{
    bool is_alternative = choice->count > 1;
    Verdict verdict = VERDICT_PASS;
    FOR_EACH (condition, block->conditions) {
        // Outside alternatives, a false feature is one that the profile does not need.
        if (condition->kind == CONDITION_FALSE_FEATURE && !is_alternative)
            continue;
        Unmet unmet = {condition->path, condition->required};
        CHECKS[condition->kind](checker, condition, &unmet);
        if (unmet.verdict == VERDICT_PASS)
            continue;
        unmet.relation = OR_ELSE(unmet.relation, relation_of(condition->rule, condition->required));
        if (unmet.verdict == VERDICT_UNKNOWN && !unmet.reason)
            unmet.reason =
                unmet.actual.value ? "the report holds this only roughly or in part" : "not in the report";
        unmet.alternative = is_alternative ? block->name : NULL;
        PUSH(checker->arena, *shortfalls, (Shortfall){unmet, condition, block, choice});
        verdict = worse_verdict(verdict, unmet.verdict);
    }
    return verdict;
}

// Profiles repeat what they inherit, and name a promoted member in both its structs.
static bool ask_the_same(const Condition *one, const Condition *other)
{
    bool are_twins = one->twin.member && one->twin.member == other->field.member;
    if (one->kind != other->kind || (!are_twins && one->field.member != other->field.member))
        return false;
    return (are_twins || equals(one->path, other->path)) && yyjson_equals(one->required, other->required);
}

static bool block_asks(const CapabilityBlock *block, const Condition *wanted)
{
    FOR_EACH (condition, block->conditions)
        if (ask_the_same(condition, wanted))
            return true;
    return false;
}

static Verdict check_choice(Checker *checker, const Alternatives *choice, Shortfalls *shortfalls)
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

static Verdict check_api_version(const Checker *checker, const VulkanProfile *profile, Shortfalls *shortfalls)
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
    Checker checker = {arena, view};
    Shortfalls required = {0}, optional = {0};
    Verdict verdict = check_api_version(&checker, profile, &required);
    FOR_EACH (choice, profile->required)
        verdict = worse_verdict(verdict, check_choice(&checker, choice, &required));
    FOR_EACH (choice, profile->optional) {
        size_t first = optional.count;
        check_choice(&checker, choice, &optional);
        for (; first < optional.count; first++)
            optional.items[first].unmet.optional =
                OR_ELSE(optional.items[first].unmet.alternative, choice->items[0]->name);
    }
    return (CheckResult){verdict, list_once(arena, required), list_once(arena, optional)};
}

static Footprint condition_footprint(const Condition *condition)
{
    switch (condition->kind) {
    case CONDITION_FIELD:
    case CONDITION_FALSE_FEATURE:
    case CONDITION_COUNT:
        return field_footprint(condition->field);
    case CONDITION_FORMAT:
        return (Footprint){READS_FORMATS};
    case CONDITION_QUEUE_FAMILY:
        return (Footprint){READS_QUEUE_FAMILIES};
    case CONDITION_VIDEO_PROFILE:
        return (Footprint){READS_QUERIES};
    default:
        return (Footprint){0};
    }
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

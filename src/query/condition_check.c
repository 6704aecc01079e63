#include "query/condition_check.h"

#include "base/strings.h"
#include "model/video_profiles.h"
#include "query/members.h"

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

static void judge_limit(const ConditionChecker *checker, const Condition *condition, Reading actual,
                        Unmet *unmet)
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

static void check_extension(ConditionChecker *checker, const Condition *condition, Unmet *unmet)
{
    Reading revision = view_extension(checker->view, condition->name);
    unmet->relation = "revision";
    // Files write 1, and some 0, for any revision; and some drivers report 0.
    bool needs_revision =
        yyjson_get_uint(condition->required) > 1 && !is_in_core(checker->view, condition->name);
    if (needs_revision || !revision.value)
        judge_limit(checker, condition, revision, unmet);
    if (!revision.value && !registry_source(condition->name))
        unmet->reason = "neither capsdump's registry nor the report has this name";
}

static void check_field(ConditionChecker *checker, const Condition *condition, Unmet *unmet)
{
    Json *whole = view_struct(checker->view, condition->field.structure).value;
    if (is_outranked(condition->rule, whole, condition->required_struct))
        return;
    Reading field = view_field(checker->view, condition->field, condition->twin);
    judge_limit(checker, condition,
                condition->name ? below(checker->view, field, condition->name, NULL) : field, unmet);
}

static void check_false_feature(ConditionChecker *checker, const Condition *condition, Unmet *unmet)
{
    unmet->actual = view_field(checker->view, condition->field, condition->twin);
    unmet->verdict = unmet->actual.presence == PRESENCE_UNKNOWN ? VERDICT_UNKNOWN
                     : yyjson_is_true(unmet->actual.value)      ? VERDICT_FAIL
                                                                : VERDICT_PASS;
}

static void check_format(ConditionChecker *checker, const Condition *condition, Unmet *unmet)
{
    const DeviceView *view = checker->view;
    const StructInfo *structure = condition->field.structure;
    const char *member = condition->field.member->name;
    Reading format = view_format(view, condition->name);
    Reading own = below(view, below(view, format, structure->name, structure->providers), member, NULL);
    judge_limit(checker, condition, own, unmet);
    bool is_wide = equals(structure->name, "VkFormatProperties3");
    if (own.value || (!is_wide && !equals(structure->name, "VkFormatProperties")))
        return;
    // The two structs say the same in their lower 31 bits.
    Reading other =
        below(view, below(view, format, is_wide ? "VkFormatProperties" : "VkFormatProperties3", NULL), member,
              NULL);
    if (other.value && bits_of(condition->required) <= INT32_MAX)
        judge_limit(checker, condition, other, unmet);
}

static void check_queue_family(ConditionChecker *checker, const Condition *condition, Unmet *unmet)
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

static void check_video_profile(ConditionChecker *checker, const Condition *condition, Unmet *unmet)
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

static void check_count(ConditionChecker *checker, const Condition *condition, Unmet *unmet)
{
    Reading list = view_field(checker->view, condition->field, condition->twin);
    if (list.value)
        list.value = json_from_draft(
            checker->arena, yyjson_mut_uint(draft_store_new(checker->arena), yyjson_arr_size(list.value)));
    judge_limit(checker, condition, list, unmet);
}

static void check_not_understood(ConditionChecker *checker, const Condition *condition, Unmet *unmet)
{
    unmet->verdict = VERDICT_UNKNOWN;
    unmet->actual.presence = PRESENCE_UNKNOWN;
    unmet->reason = arena_printf(checker->arena, "capsdump does not understand `%s` here", condition->name);
}

static void (*const CHECKS[])(ConditionChecker *, const Condition *, Unmet *) = {
    [CONDITION_EXTENSION] = check_extension,
    [CONDITION_FIELD] = check_field,
    [CONDITION_FALSE_FEATURE] = check_false_feature,
    [CONDITION_FORMAT] = check_format,
    [CONDITION_QUEUE_FAMILY] = check_queue_family,
    [CONDITION_VIDEO_PROFILE] = check_video_profile,
    [CONDITION_COUNT] = check_count,
    [CONDITION_NOT_UNDERSTOOD] = check_not_understood,
};

Unmet check_condition(ConditionChecker *checker, const Condition *condition)
{
    Unmet unmet = {condition->path, condition->required};
    CHECKS[condition->kind](checker, condition, &unmet);
    unmet.relation = OR_ELSE(unmet.relation, relation_of(condition->rule, condition->required));
    if (unmet.verdict == VERDICT_UNKNOWN && !unmet.reason)
        unmet.reason =
            unmet.actual.value ? "the report holds this only roughly or in part" : "not in the report";
    return unmet;
}

Footprint condition_footprint(const Condition *condition)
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

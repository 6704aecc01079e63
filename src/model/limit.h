// Compares values as the registry's `limittype` says, with the corrections of directions.c. Values are
// spelled as in a report.
#pragma once

#include "model/directions.h"
#include "model/values.h"
#include "model/view.h"

// In rising order of badness.
typedef enum { VERDICT_PASS, VERDICT_UNKNOWN, VERDICT_FAIL } Verdict;

static inline Verdict worse_verdict(Verdict first, Verdict second)
{
    return first > second ? first : second;
}

static inline Verdict better_verdict(Verdict first, Verdict second)
{
    return first < second ? first : second;
}

// "pass", "unknown" or "fail".
const char *verdict_name(Verdict verdict);

// How the values under one key compare. Zeroed, it stands for a key that the registry does not describe.
typedef struct {
    const MemberInfo *member;    // NULL for a whole struct
    const StructInfo *structure; // what the value's keys are members of, if it has any
    unsigned limit;              // LimitType bits: the member's own, or else those of what holds it
    bool zero_is_worst;          // though less is better
} Rule;

// For a whole struct. A feature counts as `max`: true is more than false.
Rule rule_of_struct(const StructInfo *structure);
// For a member of `parent`, or for a struct that is chained to it under its name.
Rule rule_of_key(Rule parent, const char *key);
Rule rule_of_member(Rule parent, const MemberInfo *member);
// For an item of a fixed array. A range is a `min` and a `max`.
Rule rule_of_component(Rule rule, size_t index);
// Whether one value can be better than another.
bool rule_has_direction(Rule rule);
// For a version's later number: how the earlier ones compare in the two structs that hold it, as by strcmp.
// For anything else it is 0.
int compare_outranking(Rule rule, Json *first, Json *second);
// Whether they differ, so that this number does not count.
bool is_outranked(Rule rule, Json *first, Json *second);
// Whether it is a 0 that says that the device lacks the thing.
static inline bool limit_is_absent(Rule rule, Json *value)
{
    return rule.zero_is_worst && yyjson_is_num(value) && yyjson_get_num(value) == 0;
}

// Whether its value is a list in which order means nothing.
bool rule_is_set(Rule rule);

// Whether `actual` gives all that `required` asks for. Of a struct, only the members in `required` count.
// `view` is the device that `actual` is from; with NULL, values count as exact.
Verdict limit_meets(Rule rule, const DeviceView *view, Reading actual, Json *required);
// Whether every device meets it, even one without the struct: a `max` of false or 0, no bits, or a 0 that is
// the worst.
bool limit_asks_nothing(Rule rule, Json *required);
// The most that both values are sure to meet, or NULL if there is no such thing.
Draft *limit_common(DraftStore *drafts, Rule rule, Precision precision, Json *first, Json *second);

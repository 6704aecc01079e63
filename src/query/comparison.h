// The simplest condition: a name, alone or with an operator and a value.
#pragma once

#include "query/criterion.h"
#include "query/unmet.h"

typedef struct {
    Unmet unmet; // its verdict may also be a pass
    Match match; // the one that decided
} ComparisonResult;

// With `is_negated`, the verdict and its explanation are those of the opposite.
ComparisonResult judge_comparison(Arena *arena, const Lookup *lookup, const Criterion *criterion,
                                  const LookupScope *scope, bool is_negated);
// What a probe measured counts only if the probe passed. This takes back a pass that rests on anything else.
void withhold_unless_probe_passed(Arena *arena, const DeviceView *view, Unmet *unmet);

static inline Verdict opposite_verdict(Verdict verdict)
{
    return (Verdict)(VERDICT_FAIL - verdict);
}

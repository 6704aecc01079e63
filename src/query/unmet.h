// A requirement that a device does not meet, or may not.
#pragma once

#include "base/hash.h"
#include "base/vector.h"
#include "model/limit.h"

typedef struct Unmet Unmet;
typedef VECTOR(Unmet *) UnmetParts;

struct Unmet {
    const char *path; // or the text of an expression that has `parts`
    Json *required;
    Reading actual;
    Verdict verdict;         // fail or unknown
    const char *relation;    // how `actual` should stand to `required`: "at least", "with", "exactly"…
    const char *reason;      // a few words more, or NULL
    const char *alternative; // the block's name, if another block would do in its place; else NULL
    const char *optional;    // the block's name, if the profile can do without it; else NULL
    bool blocks_alone;       // without this one requirement, the device would pass
    UnmetParts parts;        // of an `or`, a `not` or a condition on a row: the comparisons at fault
};

typedef VECTOR(Unmet) UnmetList;

typedef struct {
    Verdict verdict;
    UnmetList unmet; // each once, failures first; empty for a pass
} CheckResult;

// Equal for two that draft_unmet writes alike.
Hash128 unmet_hash(Arena *arena, const Unmet *unmet);
Draft *draft_unmet(DraftStore *drafts, const Unmet *unmet);
Draft *draft_unmet_list(DraftStore *drafts, UnmetList list);

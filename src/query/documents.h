// The JSON documents of `get`, `diff` and `check`, as docs/checking.md describes them.
#pragma once

#include "query/check.h"
#include "query/tally.h"

typedef struct {
    Json *document;
    Presence presence; // that of the name that fares worst, on the device where it fares best
    bool is_ambiguous;
    Names messages; // about names that are ambiguous, or have no value on any device
} GetAnswer;

// Fails for a name that is misspelt.
bool answer_get(Arena *arena, Json *report, Names names, GetAnswer *answer, Error *error);

typedef struct {
    const char *file; // as the user named it
    Json *report;
} DiffSide;

Json *diff_document(Arena *arena, DiffSide before, DiffSide after, bool all);

// `tally` comes with its options set, and goes back with every device counted.
Json *check_document(Arena *arena, Json *report, const char *host, Profiles profiles, MachineTally *tally);

// The document of `capsdump get`, as docs/names.md describes it.
#pragma once

#include "base/error.h"
#include "model/view.h"

typedef struct {
    Json *document;
    Presence presence; // that of the name that fares worst, on the device where it fares best
    bool is_ambiguous;
    Names messages; // about names that are ambiguous, or have no value on any device
} GetAnswer;

// Fails for a name that is misspelt.
bool answer_get(Arena *arena, Json *report, Names names, GetAnswer *answer, Error *error);

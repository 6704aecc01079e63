// The document of `capsdump diff`, as docs/comparing.md describes it.
#pragma once

#include "base/json.h"

typedef struct {
    const char *file; // as the user named it
    Json *report;
} DiffSide;

Json *diff_document(Arena *arena, DiffSide before, DiffSide after, bool all);

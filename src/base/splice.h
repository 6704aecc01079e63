// Replaces a few values of a large finished document, at the speed of copying memory.
#pragma once

#include "base/json.h"

typedef struct {
    Json *old, *new;
} Splice;

typedef VECTOR(Splice) Splices;

// A copy of `root` with each old value replaced. None may hold another. It shares its strings with them all.
Json *json_spliced(Arena *arena, Json *root, Splices splices);

// The words of problems.
#pragma once

#include "capture/evidence.h"
#include "model/problems.h"

// `hint` may be NULL for the kind's usual one.
Draft *add_problem(Evidence *evidence, ProblemKind kind, const char *where, const char *hint,
                   const char *format, ...) PRINTF_LIKE(5, 6);
// What went wrong with a driver, starting with its manifest's name; NULL if nothing did.
const char *describe_failure(Arena *arena, const Manifest *manifest);

typedef struct {
    const char *name, *text;
} Blank;

// Puts each blank's text in place of its name, such as "{node}". The list ends with a zeroed one.
const char *fill_blanks(Arena *arena, const char *pattern, const Blank *blanks);

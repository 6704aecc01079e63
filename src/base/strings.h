// Small questions about C strings. NULL, which stands for an unknown string, never matches.
#pragma once

#include <stdbool.h>
#include <string.h>

#include "base/vector.h"

static inline bool equals(const char *left, const char *right)
{
    return left && right && strcmp(left, right) == 0;
}

static inline bool starts_with(const char *text, const char *prefix)
{
    return text && strncmp(text, prefix, strlen(prefix)) == 0;
}

// A fixed array of strings, to be read as Names.
#define NAMES_OF(array) ((Names){(const char **)(array), COUNT_OF(array), 0})

bool ends_with(const char *text, const char *suffix);
bool names_contain(Names names, const char *name);

// The non-empty pieces of `text` between any of the `separators`.
Names split(Arena *arena, const char *text, const char *separators);
char *join(Arena *arena, Names names, const char *separator);

// For qsort and bsearch, on arrays of strings or of structs that begin with one.
int compare_names(const void *left, const void *right);

// Small questions about C strings. NULL, which stands for an unknown string, never matches.
#pragma once

#include <stdbool.h>
#include <string.h>

#include "base/vector.h"

static inline bool equals(const char *left, const char *right)
{
    return left && right && *left == *right && strcmp(left, right) == 0; // most differ at once
}

static inline bool starts_with(const char *text, const char *prefix)
{
    return text && strncmp(text, prefix, strlen(prefix)) == 0;
}

// A fixed array of strings, to be read as Names.
#define NAMES_OF(array) ((Names){(const char **)(array), COUNT_OF(array), 0})

// As strnlen.
static inline size_t bounded_length(const char *text, size_t limit)
{
    const char *end = memchr(text, '\0', limit);
    return end ? (size_t)(end - text) : limit;
}

// Copies `text` to `end`, and gives the new end.
static inline char *append_text(char *end, const char *text)
{
    size_t length = strlen(text);
    return (char *)memcpy(end, text, length + 1) + length;
}

// These know the cases of ASCII's letters alone.
bool equals_in_any_case(const char *left, const char *right);
bool starts_with_in_any_case(const char *text, const char *prefix);
bool contains_in_any_case(const char *text, const char *part);

// Orders runs of digits as numbers, so that node2 comes before node10. 0 only for equal strings.
int compare_naturally(const char *left, const char *right);
// The shell's patterns: *, ? and [a-z] or [!a-z].
bool matches_glob(const char *text, const char *pattern);
// Where `part` first stands in bytes that may hold NULs, or NULL.
const char *find_in_bytes(const char *bytes, size_t size, const char *part);

bool ends_with(const char *text, const char *suffix);
bool names_contain(Names names, const char *name);

// The non-empty pieces of `text` between any of the `separators`.
Names split(Arena *arena, const char *text, const char *separators);
char *join(Arena *arena, Names names, const char *separator);

// For qsort and bsearch, on arrays of strings or of structs that begin with one.
int compare_names(const void *left, const void *right);

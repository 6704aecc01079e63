// Compares two values under the registry's rule for them, and collects the changes. It knows nothing of a
// report's sections: diff.c chooses what to compare.
#pragma once

#include "model/limit.h"
#include "model/path.h"
#include "query/diff.h"

typedef struct {
    Arena *arena;
    const DeviceView *before, *after;
    bool all;
    Differences found;
} Differ;

typedef struct {
    Reading before, after;
} Readings;

// A key of either of two objects, with its values. One may be NULL.
typedef struct {
    const char *key;
    Json *before, *after;
} KeyPair;

typedef VECTOR(KeyPair) KeyPairs;

KeyPairs pair_keys(Arena *arena, Readings objects);
// An absent value counts as unsupported unless it has a provider.
Readings readings_of_pair(const Differ *differ, Readings objects, const KeyPair *pair,
                          const Provider *providers);
Readings readings_under(const Differ *differ, Readings objects, const char *key, const Provider *providers);

// Whether this key, and all below it, is left out.
bool is_left_out(const Differ *differ, const char *key);
// Whether both sides have the very same value.
bool are_equal(Readings sides);
// False, after noting the path if one side has a value, if either side is unknown.
bool are_known(Differ *differ, const Path *path, Readings sides);
// Records one change, with the kind that the sides give it.
Change *add_change(Differ *differ, const Path *path, Readings sides, Effect effect);

void compare_values(Differ *differ, const Path *path, Rule rule, Readings sides);
// Lists whose items are known by their index.
void compare_lists(Differ *differ, const Path *path, Rule rule, Readings sides);

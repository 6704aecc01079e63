// What the parts of diff share: diff.c goes through a device's sections, and diff_values.c compares values.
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

// Whether this key, and all below it, is left out.
bool is_left_out(const Differ *differ, const char *key);
// Whether both sides have the very same value.
bool are_equal(Readings sides);
// The readings under a key of two objects. An absent one counts as unsupported unless it has a provider.
Readings readings_under(const Differ *differ, Readings sides, const char *key, const Provider *providers);
// Each key of either object, once.
Names keys_of_both(Arena *arena, Readings sides);

// False, after noting the path if one side has a value, if either side is unknown.
bool are_known(Differ *differ, const Path *path, Readings sides);
// Records one change, with the kind that the sides give it.
Change *add_change(Differ *differ, const Path *path, Readings sides, Effect effect);
// Records something that only one side has.
void add_arrival_or_departure(Differ *differ, const Path *path, Readings sides);

void compare_values(Differ *differ, const Path *path, Rule rule, Readings sides);
// Lists whose items are known by their index.
void compare_lists(Differ *differ, const Path *path, Rule rule, Readings sides);
// Lists of structs, or of a query's rows, whose order means nothing.
void compare_sets(Differ *differ, const Path *path, Rule rule, Readings sides);

// Where names stand in a report, as far as the registry and the report's format tell without a device.
#pragma once

#include "query/steps.h"

// What the registry knows of the value at a step. Each may be NULL.
typedef struct {
    const StructInfo *structure; // whose members lie below it
    const MemberInfo *member;
    const Provider *providers; // of the chained struct that it lies in
} Declaration;

typedef VECTOR(Declaration) Declarations;

typedef struct {
    Names anchor;              // exact keys, from the device or the report: "queries", then a command
    const Provider *providers; // of the anchor, or NULL
    bool is_machines;          // the anchor starts at the report
    unsigned reads;            // READS bits
    Names steps;               // to search for below the anchor
    Declarations ends;         // what they may end at; none where the registry has no say
} Location;

typedef VECTOR(Location) Locations;

// The best places for the steps: one that they name, else those of the best Origin. Several are a tie.
Locations locate(Arena *arena, Names steps);
Origin location_origin(const Location *location);
// What the steps may end at below these. None if they lead nowhere.
Declarations declarations_below(Arena *arena, Declarations start, Names steps);
// The names of all members below these.
Names member_names_below(Arena *arena, Declarations start);

// The steps, with a list's short name, such as `matrices`, spelled out.
Names expand_list_name(Arena *arena, Names steps);
// The short name of the list under this key, or else the key.
const char *short_list_name(const char *key);
// The short names, and the keys of the report's format that are not the registry's.
Names layout_words(Arena *arena);

// What the fleet's renderers share: ways into its document, and sentences.
#pragma once

#include "printer.h"

// An array's items by number.
Json **index_items(Arena *arena, Json *array);
// `hosts` is the document's, by number.
Json *place_host_name(Json **hosts, Json *place);

// A finding in one place.
typedef struct {
    Json *cause, *fact, *place;
} PlacedFinding;

typedef struct {
    const char *name;
    Json *host; // NULL for one that has no report
    VECTOR(PlacedFinding) findings;
} HostFindings;

typedef VECTOR(HostFindings) FindingsByHost;

// Every host with its findings that are not accepted, and then those that the policy misses.
FindingsByHost findings_by_host(Arena *arena, Json *audit);

bool is_extension_path(const char *path);
// A value at `path`, where null stands for one that is absent. Unless `is_whole`, a long list is cut short.
const char *fleet_value_text(Arena *arena, const char *path, Json *value, bool is_whole);
// What a fact adds to its cause's headline, if anything. With a `place`, it is all that holds there.
const char *fact_text(Arena *arena, Json *fact, Json *place, bool is_whole);
// Such as "FAIL, errors on 12 hosts".
const char *fleet_verdict_text(Arena *arena, Json *audit);
// Of one that has expired or matches nothing.
const char *stale_acceptance_text(Arena *arena, Json *policy, Json *rule);

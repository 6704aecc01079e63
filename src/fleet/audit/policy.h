// A policy: which hosts should exist, what they must have, and which findings are accepted.
#pragma once

#include "fleet/audit/kinds.h"
#include "query/check.h"

// What a rule's `hosts` says, with its ranges spelled out.
typedef struct {
    Names names; // sorted by strcmp
    Names globs;
    const char *text; // as it was written
} HostPatterns;

typedef struct {
    HostPatterns hosts;
    Names expressions;
    Profiles requirements; // one of all the expressions, or none
    bool every_device;
    size_t line;
} Expectation;

typedef struct {
    HostPatterns hosts;
    const char *kind, *path, *value, *pci_address; // patterns; all but the first may be NULL
    const char *reason, *until;                    // `until` may be NULL
    bool has_expired;
    size_t line;
} Acceptance;

typedef struct {
    const char *file;
    VECTOR(Expectation) expectations;
    VECTOR(Acceptance) acceptances;
    double max_age_days; // of a report, or 0 for any
} Policy;

// An error has the file and the line. `now` is in seconds since 1970.
bool load_policy(Arena *arena, const char *path, int64_t now, Policy *policy, Error *error);
bool host_patterns_match(const HostPatterns *patterns, const char *name);

// Which way is better: the registry's `limittype`, corrected where it contradicts the specification.
#pragma once

#include "registry.h"

// Beside the registry's LimitType bits.
enum {
    LIMIT_PREFERENCE =
        LIMIT_NOT << 1,           // advice or a way of working: it can be required, but no value is better
    LIMIT_MINOR = LIMIT_NOT << 2, // a version's later number, which counts only where the earlier are equal
};

// LimitType bits; LIMIT_NONE where the registry says nothing.
unsigned corrected_limit(const StructInfo *structure, const MemberInfo *member);
// Whether less is better, yet 0 is the worst of all. `limit` is the corrected one.
bool zero_is_worst(const MemberInfo *member, unsigned limit);
// For a member with LIMIT_MINOR: the members of its version, the most significant first, ending with NULL.
const char *const *numbers_of_version(const MemberInfo *member);
// Whether one enumerant allows all that another does, and more. Either may be NULL.
bool enumerant_covers(const Enumerant *actual, const Enumerant *required);

// Which way is better: the registry's `limittype`, corrected where it contradicts the specification.
#pragma once

#include "registry.h"

// Beside the registry's LimitType bits.
enum {
    LIMIT_PREFERENCE = LIMIT_NOT << 1, // advice on speed: a requirement may name it, but no value is better
    LIMIT_MINOR = LIMIT_NOT << 2, // a version's second number, which counts only where the first is equal
};

// LimitType bits; LIMIT_NONE where the registry says nothing.
unsigned corrected_limit(const StructInfo *structure, const MemberInfo *member);
// The member that outranks one with LIMIT_MINOR, in the same struct.
#define MAJOR_OF_MINOR "computeCapabilityMajor"

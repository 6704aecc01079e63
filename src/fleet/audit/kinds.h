// The kinds of finding: their names, severities and wording.
#pragma once

#include "base/vector.h"

// In rising order. An error is a host that cannot do its work.
typedef enum { FINDING_NONE, FINDING_NOTE, FINDING_WARNING, FINDING_ERROR } FindingSeverity;

// NULL for FINDING_NONE, and FINDING_NONE for what is no severity.
const char *finding_severity_name(FindingSeverity severity);
FindingSeverity finding_severity_named(const char *name);

// The worst first.
typedef enum {
    FINDING_MISSING_HOST,
    FINDING_UNREACHABLE,
    FINDING_NO_DEVICE,
    FINDING_SOFTWARE_ONLY,
    FINDING_FEWER_GPUS,
    FINDING_FAILED_PROBE,
    FINDING_REPORT_ERROR,
    FINDING_UNMET_EXPECTATION,
    FINDING_UNKNOWN_EXPECTATION,
    FINDING_UNEVEN_GPUS,
    FINDING_UNUSED_CARD,
    FINDING_ODD_CARD,
    FINDING_LESS_MEMORY,
    FINDING_LESS_CAPABLE,
    FINDING_NARROW_LINK,
    FINDING_LOW_BANDWIDTH,
    FINDING_SLOW_ARITHMETIC,
    FINDING_RARE_DRIVER,
    FINDING_WRONG_CLOCK,
    FINDING_OLD_REPORT,
    FINDING_DIFFERENT,
    FINDING_KIND_COUNT,
} FindingKind;

typedef struct {
    const char *name;
    FindingSeverity severity;
    const char *message;
    // Follows "12 hosts" or "1 host". causes.c fills in the words in braces.
    const char *predicate;
    // Each host has a value of its own, such as a speed, so values do not tell one cause from another.
    bool has_own_values;
} FindingKindInfo;

extern const FindingKindInfo finding_kinds[FINDING_KIND_COUNT];

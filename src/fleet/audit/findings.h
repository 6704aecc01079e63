// Findings, gathered so that one that holds in many places is kept once.
#pragma once

#include "fleet/audit/model.h"

// The worst first.
typedef enum {
    FINDING_UNREACHABLE,
    FINDING_NO_DEVICE,
    FINDING_SOFTWARE_ONLY,
    FINDING_FEWER_GPUS,
    FINDING_FAILED_PROBE,
    FINDING_REPORT_ERROR,
    FINDING_LESS_MEMORY,
    FINDING_LESS_CAPABLE,
    FINDING_NARROW_LINK,
    FINDING_LOW_BANDWIDTH,
    FINDING_RARE_DRIVER,
    FINDING_OLD_REPORT,
    FINDING_DIFFERENT,
} FindingKind;

typedef struct {
    FindingKind kind;
    const char *path;
    const Node *value, *expected; // NULL for what is absent
    const char *detail;           // or NULL
} Finding;

typedef struct Findings Findings;

Findings *findings_new(Fleet *fleet);
// `gpu` is NULL for a finding about the whole host. The strings are copied.
void findings_add(Findings *findings, Finding finding, const Host *host, const Gpu *gpu);
void draft_findings(Findings *findings, Draft *document);

// Cards that are unlike their peers. It also notes where a cohort is split.
void find_odd_cards(Fleet *fleet, Findings *findings);
void find_odd_hosts(Fleet *fleet, Findings *findings);

// Finding what is wrong with one snapshot, and telling it.
#pragma once

#include "fleet/audit/model.h"

// What the finders work on. They reset the fleet's scratch arena as they like.
typedef struct {
    Fleet *fleet;
    Snapshot *snapshot;
} Inspection;

// `device` is NULL for a finding about the whole host, and `host` for one about a host without a report.
// The finding's strings are copied.
void add_finding(Inspection inspection, Finding finding, Host *host, const HostDevice *device);

// Fills the snapshot's cohorts and findings, and marks those that the policy accepts.
void inspect_snapshot(Fleet *fleet, Snapshot *snapshot);

// What a host's own report says is wrong, and reports that are old or misdated.
void find_host_faults(Inspection inspection);
// Hosts with no GPU, fewer than they should have, or one of another model.
void find_gpu_faults(Inspection inspection);
// Cards with less memory, fewer lanes or compute units, or less speed than the best of their kind.
void find_shortfalls(Inspection inspection);
// Whether find_shortfalls compares the value at this path.
bool is_measured_path(const char *path);
// Devices whose capabilities or driver are unlike most others'. It also notes where a cohort is split.
void find_odd_devices(Inspection inspection);
// Hosts that the policy expects, and that are missing or lack what it requires.
void find_unmet_expectations(Inspection inspection);
void accept_findings(Inspection inspection);

// Marks today's findings as new or still there, and adds those that have been resolved.
void compare_findings(Fleet *fleet);

// The document's `findings`, `accepted` and `resolved`: one entry for each cause.
void draft_causes(Fleet *fleet, Draft *document);
// The document's `policy`: how each of its rules fared.
void draft_policy_outcome(Fleet *fleet, Draft *document);

// The PCI address of the card that a finding is about, or NULL.
const char *finding_address(const Finding *finding);
// The value of a finding that has a number or text as one, else NULL.
const char *finding_value_text(Arena *arena, const Node *value);

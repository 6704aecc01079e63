// src/fleet/audit/ says what is wrong with a fleet: it works out which reports are one host, finds faults,
// holds them against a policy and a baseline, and puts it all in one document. docs/fleet-reference.md has
// the rules.
#pragma once

#include "fleet/audit/policy.h"
#include "fleet/reading/threads.h"

typedef struct {
    Names paths, baselines; // files and folders
    Profiles profiles;      // may be empty
    Policy policy;          // zeroed for none
    FindingSeverity fail_on;
    bool every_device, is_anonymous;
    int64_t now; // in seconds since 1970
    Progress progress;
} FleetRequest;

typedef struct Fleet Fleet;

// Fails if a path does not exist, or if there is no report at all. Bad files are only skipped.
// `reads` has the READS bits of the sections that will be asked about; an audit needs READS_ALL.
Fleet *fleet_load(Arena *arena, const FleetRequest *request, unsigned reads, Error *error);

// Inventory, findings, compliance and drift, as output/fleet_output.h describes them.
// `with_catalogue` adds every device's capabilities.
Json *fleet_audit(Fleet *fleet, bool with_catalogue);
// A table for query/table.h, with a `verdict` column if there are profiles. NULL for an unknown column.
Json *fleet_rows(Fleet *fleet, Names added_columns, Error *error);
// A Vulkan Profiles file that every GPU passes. NULL if there is no device.
Json *fleet_common_ground(Fleet *fleet, Error *error);
// A policy that expects today's hosts, with the GPUs that they have or have lost.
Json *fleet_starting_policy(Fleet *fleet);

// Of what has been asked so far: fail for findings or drift at `fail_on`, or a host that fails a profile;
// else unknown for a skipped file or an unknown verdict.
Verdict fleet_verdict(const Fleet *fleet);
// A sentence for each file that was skipped or superseded, for the formats that have no place for them.
Names fleet_omissions(const Fleet *fleet);
// The files that reports were read from, or should have been.
Names fleet_files(const Fleet *fleet);

// Questions about many machines' reports. docs/fleets.md has the rules.
#pragma once

#include "fleet/reading/workers.h"
#include "query/check.h"

typedef struct {
    Names paths, baselines; // files and folders
    Profiles profiles;      // may be empty
    bool every_device;
    Progress progress;
} FleetRequest;

typedef struct Fleet Fleet;

// Fails if a path does not exist, or if there is no file at all. Bad files are only skipped.
// With `summaries_only`, which is much faster, a device keeps just its `index` and `summary`.
Fleet *fleet_load(Arena *arena, const FleetRequest *request, bool summaries_only, Error *error);

// Inventory, findings, compliance and drift, as output/fleet_output.h describes them.
// `with_catalogue` adds every device's capabilities.
Json *fleet_audit(Fleet *fleet, bool with_catalogue);
// A table for audit/table.h, with a `verdict` column if there are profiles. NULL for an unknown column.
Json *fleet_rows(Fleet *fleet, Names added_columns, Error *error);
// A Vulkan Profiles file that every GPU passes. NULL if there is no device.
Json *fleet_common_ground(Fleet *fleet, Error *error);

// Of what has been asked so far: fail for findings, drift or a failing machine; else unknown for a skipped
// file or an unknown verdict.
Verdict fleet_verdict(const Fleet *fleet);
// A sentence for each file that was skipped or superseded, for the formats that have no place for them.
Names fleet_omissions(const Fleet *fleet);

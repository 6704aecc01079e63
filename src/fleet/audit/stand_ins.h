// What --anonymous makes of a fleet. Hosts are told apart by their real names, cards and files first. Then
// each of those gets a number, the same wherever it stands, so the findings do not change.
#pragma once

#include "fleet/audit/model.h"

// Replaces the names, files and reports of the snapshot's hosts.
void anonymise_snapshot(Fleet *fleet, Snapshot *snapshot);
// Replaces the files that gave no host, and the policy's own words. Call it once, after the snapshots.
void anonymise_inputs(Fleet *fleet);
// The name itself, unless the fleet is anonymous.
const char *shown_host_name(Fleet *fleet, const char *name);

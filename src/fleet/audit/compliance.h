// Which hosts meet requirements, and what holds the others back.
#pragma once

#include "fleet/audit/model.h"

// Some profiles, ready to be checked on many hosts from many threads.
typedef struct {
    Profiles profiles;
    Memo *results;       // by variant and profile
    bool *is_individual; // for each profile, whether equal devices may fare differently
    unsigned reads;
} HostCheck;

HostCheck start_host_check(Arena *arena, Profiles profiles, size_t device_count);
// A result for each device of the host against the first profile, then for each against the second, and so
// on.
const DeviceResult **check_host(Pool *pool, HostCheck *check, const Host *host);

typedef struct {
    Verdict verdict;
    // The devices that hold it back: for each GPU that does not pass its nearest device, and where one GPU
    // would do, only the nearest of all.
    VECTOR(size_t) at_fault;
} HostJudgement;

// `results` has one for each device.
HostJudgement judge_host(Arena *arena, const Host *host, const DeviceResult *const *results,
                         bool every_device);

// Checks the profiles of the request, and sets the results and verdicts of devices, hosts and the fleet.
void check_fleet(Fleet *fleet);
// Adds `compliance`, `results` and `unmet`, and each device's `results`.
void draft_compliance(Fleet *fleet, Draft *document);

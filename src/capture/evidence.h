// All that one capture has found out, from the host and from its workers. It holds facts, and no verdicts.
#pragma once

#include "capture/host/cards.h"
#include "capture/host/system.h"
#include "capture/job.h"
#include "model/gpus.h"

typedef struct {
    Draft *device;
    Manifest *manifest; // or NULL
    const Job *job;     // the one that listed it
    int index_in_job;
} FoundDevice;

typedef struct {
    Supervisor supervisor;
    Arena *arena;
    DraftStore *drafts;
    Draft *report;

    HostSystem system;
    CardList cards;
    LoaderSettings settings;
    Manifests manifests;
    ImplicitLayers layers;

    bool has_loader;
    Job *together;               // asked all drivers at once, and so saw what programs see
    Jobs jobs;                   // those that the report is made of: that one, or one for each driver
    VECTOR(FoundDevice) devices; // in the report's order

    // Only if `together` did worse than the drivers alone:
    Jobs layer_trials;  // all drivers with one layer, for each of `layers`
    const Job *control; // all drivers with no layer. Neither has the invalid manifests
} Evidence;

// Makes the jobs' devices and instance the report's, in place of any before.
void adopt_jobs(Evidence *evidence, Jobs jobs);

// NULL if there is none.
const Manifest *first_invalid_manifest(const Evidence *evidence);
bool has_card_for(const Evidence *evidence, CardRole role);
DeviceIdentity identity_of_found(const FoundDevice *found);
// Whether the device says that it is of this driver, which may be NULL.
bool has_driver_id(const FoundDevice *found, const KnownDriver *driver);
// Whether two workers' devices may be the same one.
bool is_same_device(Draft *first, Draft *second);

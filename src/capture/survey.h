// All that one capture knows, shared by the files that gather it and those that explain it.
#pragma once

#include "capture/host/cards.h"
#include "capture/job.h"
#include "model/problems.h"

typedef struct {
    Draft *device;
    Manifest *manifest; // or NULL
    const Job *job;     // the one that saw it
    int index_in_job;
} Sighting;

typedef struct {
    Supervisor supervisor;
    Arena *arena;
    DraftStore *drafts;
    Draft *report;
    Manifests manifests;
    Layers layers;
    Cards cards;
    VECTOR(Sighting) sightings; // in the report's order
    bool has_loader;
} Survey;

// Finds every device, by whatever workers it takes (gather.c).
void gather_devices(Survey *survey);
// Makes the jobs' devices, instance and problems the report's, in place of any before (adopt.c).
void adopt_jobs(Survey *survey, Jobs jobs);
// Adds the problems that a job ran into (adopt.c).
void report_job_problems(Survey *survey, const Job *job);
// Sets the status of the manifests that a job loaded, or failed to (diagnose_drivers.c).
void judge_drivers(Survey *survey, const Job *job);
// Writes `drivers`, and the problems of drivers and of the machine as a whole (diagnose_drivers.c).
void diagnose_drivers(Survey *survey);
// What went wrong with a driver, starting with its manifest's name; NULL if nothing did (diagnose_drivers.c).
const char *describe_failure(Arena *arena, const Manifest *manifest);
// The package to install for a missing dependency, where that is known; else NULL (diagnose_drivers.c).
const char *dependency_hint(const Manifest *manifest);
// Explains each card that has no device, and returns how many of them should have one (diagnose_cards.c).
size_t diagnose_cards(Survey *survey);
// Whether a card that this driver should serve has no device (diagnose_cards.c).
bool driver_misses_a_card(const Survey *survey, const Manifest *manifest);
// Runs the requested probes on the devices that are still in the report (probing.c).
void probe_devices(Survey *survey);

// `hint` may be NULL for the kind's usual one (capture.c).
Draft *add_problem(Survey *survey, ProblemKind kind, const char *where, const char *hint, const char *format,
                   ...) PRINTF_LIKE(5, 6);

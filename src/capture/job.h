// A job is one assignment, carried out by as many workers as it takes. Each worker that dies leaves a
// Fault, which the next one steps round.
#pragma once

#include "capture/host/manifests.h"
#include "capture/request.h"
#include "registry.h"

// What came of opening a driver's library.
typedef struct {
    const char *manifest;
    LoadOutcome outcome;
    const char *detail;
} LibraryLoad;

typedef struct {
    int device;
    Draft *problem;
} JobProblem;

typedef struct {
    Manifests manifests; // the drivers that the loader should find
    Assignment assignment;
    Manifest *sole_driver; // if it was given only one
    bool stops_at_fault;   // so that each driver can be tried alone
    bool keeps_output;     // what its worker prints goes to `output`, and not to the user

    int earlier_hangs; // of probes on its device

    Draft *instance;
    VECTOR(Draft *) devices;
    VECTOR(JobProblem) problems;
    VECTOR(LibraryLoad) loads;
    Names output;
    Names unlisted_drivers;
    const char *no_loader;      // why, if there is none
    const char *loader_name;    // the file that was looked for then
    const char *failed_command; // the one that kept it from starting, with its result
    VkResult failed_result;
    const char *start_failure; // why no worker could be made, or NULL
    bool is_complete;

    // The supervisor's own:
    OsChild *worker; // NULL while none runs
    bool has_spoken;
    bool is_overdue;  // its worker was started after the deadline
    bool others_wait; // its worker was started for devices that have not hung
    VECTOR(char) unread;
    unsigned steps_seen;
    double silence;
} Job;

typedef VECTOR(Job *) Jobs;

typedef struct {
    Arena *arena;
    DraftStore *drafts;
    const CaptureRequest *request;
    double start_time;
    double deadline; // set by the first hang, after which only so much more time is spent
    Names lines_passed_on;
    Arena *scratch; // for one record
} Supervisor;

// Runs them side by side, to their ends.
void run_jobs(Supervisor *supervisor, Jobs jobs);
void run_job(Supervisor *supervisor, Job *job);
// run_job in two halves, for work that can be done meanwhile.
void start_job(Supervisor *supervisor, Job *job);
void finish_started_jobs(Supervisor *supervisor, Jobs jobs);
// Carries on, to its end, with a job that stopped at a fault.
void resume_job(Supervisor *supervisor, Job *job);

// Takes in the whole lines of `unread`, whose last `fresh` bytes have just come (job_records.c).
void take_records(Supervisor *supervisor, Job *job, size_t fresh);
// Such as "crashed (SIGSEGV) in vkGetPhysicalDeviceFeatures2 with VkPhysicalDeviceMultiviewFeatures".
const char *describe_fault(Arena *arena, const Fault *fault);
// Its first fault that is not a window system's, or NULL.
const Fault *driver_fault(const Job *job);
bool has_hung(const Job *job);
bool faults_are_alike(const Fault *first, const Fault *second);
// Whether it failed so often on this device that the rest was not asked.
bool gave_up_on(const Job *job, int device);

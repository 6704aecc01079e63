// What the main process and a worker tell each other.
//
// A worker reads its Assignment from standard input. It writes records to a pipe, one on each line: [device,
// key, subkey], a tab, and a value. `device` is NO_DEVICE for the rest of the report, and `subkey` may be
// null. Before each call into a driver it also notes the Step in shared memory, so that a crash or a hang has
// a name.
#pragma once

#include <stdatomic.h>

#include "base/json.h"
#include "base/strings.h"
#include "os/os.h"

// Each depth asks all that the ones before it do.
typedef enum {
    DEPTH_IDENTITY, // enough to tell devices apart
    DEPTH_SUMMARY,  // what the one-screen summary shows
    DEPTH_DEFAULT,
    DEPTH_FULL,
} Depth;

enum { NO_DEVICE = -1, STEP_TEXT_SIZE = 128 };

// Keys of records that are not part of the report.
#define RECORD_PROBLEM "problem"
#define RECORD_LOAD "load"                // subkey: a manifest; value: a LoadOutcome's "outcome" and "detail"
#define RECORD_UNLISTED "unlisted"        // a driver that the loader found and capsdump did not
#define RECORD_NO_LOADER "noLoader"       // subkey: its file's name; value: what the system said
#define RECORD_START_FAILED "startFailed" // subkey: the command; value: its VkResult
#define RECORD_PROGRESS "progress"        // subkey: the activity; value: [done, total]
#define RECORD_DEVICE_COUNT "deviceCount"
#define RECORD_DEVICE_DONE "deviceDone"
#define RECORD_DONE "done"

// Of opening a driver's library. The comments say what the detail is.
typedef enum {
    LOAD_SUCCEEDED,          // the library's path without links; sent only when there is no device
    LOAD_LIBRARY_MISSING,    // its name
    LOAD_DEPENDENCY_MISSING, // the name of the one that it needs
    LOAD_OTHER_ARCHITECTURE, // the system's words, as for the next
    LOAD_FAILED,
} LoadOutcome;

typedef enum {
    STEP_START,         // nothing can be learned without it
    STEP_QUERY,         // one call, with no chain or with a single struct in it
    STEP_CHAIN,         // one call with a whole chain, which can be narrowed down
    STEP_WINDOW_SYSTEM, // not a driver's doing
    STEP_PROBE,
} StepKind;

typedef struct {
    StepKind kind;
    int device;
    unsigned input;                 // which of the query's inputs, counted from 0
    char name[STEP_TEXT_SIZE];      // of the command or the probe
    char structure[STEP_TEXT_SIZE]; // the one chained struct, or empty
    char detail[STEP_TEXT_SIZE];    // the input or the probe's stage, for people
} Step;

typedef struct {
    atomic_uint steps_begun;
    Step step;
} CurrentStep;
_Static_assert(sizeof(CurrentStep) <= OS_SHARED_SIZE, "it lives in the shared memory");

// Cuts the text to fit a member of Step. Accepts NULL.
void set_step_text(char *target, const char *text);

typedef struct {
    Step step;
    bool is_hang;
    const char *cause; // such as "crashed (SIGSEGV)"
} Fault;

typedef struct {
    const char *name, *value;
} Variable;

typedef struct {
    const char *manifest, *library;
} DriverFiles;

// What the capture has learned that decides how much memory the probes may take.
typedef struct {
    bool is_shared;           // the device's memory is, or may be, the system's
    bool is_software;         // and the device is no GPU at all
    uint64_t host_free_bytes; // 0 if unknown
} ProbedMemory;

// The loader reads every layer's manifest again for each layer, so that may be left to another worker.
typedef enum { LAYERS_WITH_THE_REST, LAYERS_LEFT_OUT, LAYERS_ALONE } LayerListing;

typedef struct {
    Depth depth;
    VECTOR(DriverFiles) drivers;  // the drivers that the loader should find
    VECTOR(Variable) environment; // set before the loader is opened
    int probed_device;
    Names probes;         // if any, the worker runs these on `probed_device` and does nothing else
    VECTOR(int) finished; // the devices that need nothing more
    VECTOR(Fault) faults; // earlier workers' ends, to be stepped round
    bool keeps_display;   // DISPLAY and WAYLAND_DISPLAY stay set
    bool is_one_driver;   // the loader is to use that in `drivers` and no other
    bool only_scans;      // it ends once the loader has looked for its drivers
    LayerListing layers;
    bool probes_in_full; // the probes go further, as --full asks
    ProbedMemory probed_memory;
} Assignment;

bool is_finished(const Assignment *assignment, int device);
// Of its queries; those of probes do not count.
int count_faults(const Assignment *assignment, int device, bool only_hangs);

const char *assignment_to_text(Arena *arena, const Assignment *assignment);
bool assignment_from_text(Arena *arena, const char *text, size_t size, Assignment *assignment);

// The probes that a report can hold, and what their results say. src/worker/probes/ runs them.
#pragma once

#include "base/error.h"
#include "base/vector.h"

// In running order. Those that measure come late, when the card has woken up.
typedef enum {
    PROBE_COMPUTE,
    PROBE_GENERATED_COMPUTE,
    PROBE_GENERATED_COMMANDS,
    PROBE_CUDA_MODULE,
    PROBE_CU_LAUNCH,
    PROBE_TOSA,
    PROBE_MATRICES,
    PROBE_ARITHMETIC,
    PROBE_MEMORY,
    PROBE_VRAM, // runs only when named
    PROBE_COUNT,
} ProbeKind;

// The name of each ProbeKind, then NULL.
const char *probe_name(size_t index);
// PROBE_COUNT for any other name.
ProbeKind probe_named(const char *name);

// Adds the probes of a list with commas to `chosen`, or for NULL all that --probe runs.
bool choose_probes(Arena *arena, const char *list, Names *chosen, Error *error);

typedef enum {
    PROBE_PASSED,
    PROBE_FAILED,
    PROBE_UNSUPPORTED, // the device does not claim the capability
    PROBE_SKIPPED,     // it could not be tried, as on a full card: neither a pass nor a failure
    PROBE_STATUS_UNKNOWN,
} ProbeStatus;

// A result's "status". The first gives NULL for PROBE_STATUS_UNKNOWN, and the second takes any text or NULL.
const char *probe_status_name(ProbeStatus status);
ProbeStatus probe_status_named(const char *name);

// Beside its speeds a result has these two keys. Speeds compare only where the methods are equal, or both
// absent as in schema version 1, and neither was taken beside other work.
#define PROBE_METHOD_KEY "method"
#define PROBE_BUSY_KEY "busy"

typedef enum {
    SPEED_UPLOAD,
    SPEED_DOWNLOAD,
    SPEED_DEVICE_COPY,
    SPEED_FP32,
    SPEED_FP16_MATRICES,
    SPEED_COUNT,
} SpeedKind;

typedef struct {
    const char *key;   // in the probe's result; absent where it could not be measured well
    const char *label; // one word, as in a metric's label
    ProbeKind probe;
    bool is_bytes; // each second; else floating-point operations
} ProbeSpeed;

extern const ProbeSpeed probe_speeds[SPEED_COUNT];

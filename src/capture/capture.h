// Asking this machine's drivers. Each runs in a worker process, so nothing that one does is fatal.
#pragma once

#include "base/error.h"
#include "base/json.h"
#include "base/vector.h"

// Each depth asks all that the ones before it do.
typedef enum {
    DEPTH_IDENTITY, // enough to tell devices apart
    DEPTH_SUMMARY,  // what the one-screen summary shows
    DEPTH_DEFAULT,
    DEPTH_FULL,
} Depth;

typedef struct {
    Depth depth;
    double timeout_seconds;
    const char *device_selector; // or NULL for every device
    Names probes;
    void (*on_driver_output)(Arena *arena, const char *line); // for what drivers and layers print
} CaptureRequest;

// NULL only when the selector matches none of them.
Json *capture_report(Arena *arena, const CaptureRequest *request, Error *error);

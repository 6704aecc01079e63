// Asking this machine's drivers. Each runs in a worker process, so nothing that one does is fatal.
#pragma once

#include "base/error.h"
#include "base/progress.h"
#include "worker/protocol.h"

typedef struct {
    const char *worker_program;
    Depth depth;
    double timeout_seconds;
    const char *device_selector; // or NULL for every device
    Names probes;
    Progress progress;
    // For what drivers and layers print.
    void (*on_driver_output)(Arena *arena, const void *listener, const char *line);
    const void *listener;
} CaptureRequest;

// NULL only when the selector matches none of them.
Json *capture_report(Arena *arena, const CaptureRequest *request, Error *error);

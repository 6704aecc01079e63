// src/capture/ makes the report of this machine, and never loads a driver: workers do, so that nothing a
// driver does is fatal. It first gathers evidence, from workers and from host/; then diagnosis/ turns it into
// problems.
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

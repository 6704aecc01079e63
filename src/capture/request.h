// What a capture is asked to do.
#pragma once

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

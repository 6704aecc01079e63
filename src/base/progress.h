// How long work tells whoever waits for it how far it is.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Zeroed, nobody listens.
typedef struct {
    void (*listener)(void *context, const char *activity, size_t done, size_t total);
    void *context;
} Progress;

// For `total`, while it cannot be told.
#define UNKNOWN_TOTAL SIZE_MAX

// From one thread at a time, and last with `done` equal to `total`.
static inline void tell_progress(Progress progress, const char *activity, size_t done, size_t total)
{
    if (progress.listener)
        progress.listener(progress.context, activity, done, total);
}

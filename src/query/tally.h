// A machine's verdict, from those of its GPUs.
#pragma once

#include "model/limit.h"

typedef struct {
    bool every_device;               // all must pass, not just one
    bool is_incomplete;              // the report has errors or a broken card, so not all can be said to pass
    bool lacks_devices;              // the file leaves some out, and one of those may pass
    size_t counts[VERDICT_FAIL + 1]; // of the GPUs, by each one's worst verdict over the profiles
} MachineTally;

// Without any GPU, the machine fails.
Verdict machine_verdict(const MachineTally *tally);

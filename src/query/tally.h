// A machine's verdict, gathered device by device.
#pragma once

#include "model/limit.h"

// Set the flags and leave the counts zeroed.
typedef struct {
    bool every_device;    // all must pass, not just one
    bool counts_software; // --device named the devices
    bool is_incomplete;   // the report has errors, so a device may be missing from it
    bool lacks_devices;   // the file is known to leave some out, and one of them may pass
    size_t counts[VERDICT_FAIL + 1];
} MachineTally;

// With several profiles, a device's verdict is its worst: one GPU has to meet them all.
// Returns whether the device counts.
bool tally_device(MachineTally *tally, Verdict verdict, bool is_software);
// With no device that counts, the machine fails.
Verdict machine_verdict(const MachineTally *tally);

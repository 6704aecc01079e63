// src/capture/diagnosis/ turns evidence into problems. It starts no worker. Where the evidence singles out a
// cause it names that, with the cure for the place where capsdump runs; elsewhere it says what was seen.
#pragma once

#include "capture/evidence.h"

// Writes the report's `drivers` and `problems`, and each device's `driverManifest` and `hiddenBy`.
void diagnose(Evidence *evidence);

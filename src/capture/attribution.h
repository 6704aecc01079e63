// What each driver contributes: its devices, or the reason why it has none.
#pragma once

#include "capture/evidence.h"

// Sets the status of the manifests that a job loaded, or failed to.
void note_driver_statuses(Evidence *evidence, const Job *job);
// A worker for each, side by side.
Jobs ask_each_alone(Evidence *evidence, Manifests manifests, Depth depth);
// Gives each of `together`'s devices its manifest, asking a driver alone only where its driverID does not
// tell and `can_isolate`. False if one alone shows a device, or a fault, that all together did not.
bool attribute_devices(Evidence *evidence, bool can_isolate);

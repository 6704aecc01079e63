#pragma once

#include "capture/evidence.h"

// Runs the requested probes on the devices that are still in the report.
void probe_devices(Evidence *evidence);

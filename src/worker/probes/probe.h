// src/worker/probes/ holds small workloads that prove a capability works, and measure how fast. They run in a
// worker, never in the main process. harness.h is what each of them stands on.
#pragma once

#include "worker/session.h"

// Call before the loader is opened.
void probe_prepare_environment(void);
// Runs the assignment's probes on the session's open device, and sends each result. Stops at a failure, and
// sends nothing for probes whose shared logical device could not be created.
void probes_run(Session *session, uint32_t api_version);

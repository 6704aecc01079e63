// src/worker/ is all that calls a driver. It runs in a process of its own, never in the caller's.
#pragma once

// A worker's one argument is this and its parent's version, since only equal versions share a protocol.
#define WORKER_OPTION "--worker="

// The worker's whole life.
_Noreturn void run_worker(const char *argument);

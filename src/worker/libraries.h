// The drivers' shared libraries. The loader keeps to itself why one did not load, so a worker
// opens each driver first.
#pragma once

#include "worker/session.h"

// Sends a record for each that fails, and gives the number of libraries that are loaded then.
size_t open_driver_libraries(Session *session);
// For when there is no device: sends which file each driver is, and whether one that it opens late is
// missing.
void examine_idle_drivers(Session *session);
// Sends each driver that the loader has opened since, and that is not in the assignment.
void check_for_unlisted_drivers(Session *session, size_t already_open);

// The drivers' shared libraries, opened directly to learn what the loader does not tell.
#pragma once

#include "worker/session.h"

// Reports why each library that cannot be loaded cannot. The loader then finds the others already open.
// Returns how many libraries the process now has.
size_t open_driver_libraries(Session *session);
// Reports the libraries that a driver opens by itself and that are missing.
void check_hidden_dependencies(Session *session);
// Reports a driver that the loader opened although no manifest that capsdump found names it.
void check_for_unlisted_drivers(Session *session, size_t already_open);

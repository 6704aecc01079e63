// The Vulkan loader, through which all drivers are called.
#pragma once

#include "worker/session.h"

// Sets the session's `get_command`, or sends the record that says why there is no loader.
bool open_loader(Session *session);

// Keeps the loader to the one driver in this library, where it would ignore VK_DRIVER_FILES: in an elevated
// process. A loader before 1.3.238 has no way to do that, and is left as it is.
void confine_loader(Session *session, const char *library);

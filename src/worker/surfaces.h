#pragma once

#include "worker/session.h"

// Makes a surface on each window system that answers, and a note for each that does not.
// No window is ever shown. The libraries are opened at run time, and need no headers.
void open_surfaces(Session *session);

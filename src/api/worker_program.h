// Which program to start as a worker.
#pragma once

#include "base/arena.h"

// Where none is found, the path at which one should be, so that the report's problem names it.
const char *find_worker_program(Arena *arena);

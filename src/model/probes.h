// The probes that a report can hold. src/worker/probes/ runs them.
#pragma once

#include "base/error.h"
#include "base/vector.h"

// The name of each probe in running order, then NULL.
const char *probe_name(size_t index);

// Adds the probes of a list with commas to `chosen`, or for NULL all that --probe runs.
bool choose_probes(Arena *arena, const char *list, Names *chosen, Error *error);

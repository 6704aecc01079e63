// A profile that a given share of the devices passes as a whole.
#pragma once

#include "fleet/survey/population.h"

// The common ground of the devices that drop_weakest keeps, checked against every device. `proof` is then a
// sentence on how many passed. The population has whole devices, and answers to every registry topic.
Json *shared_profile(const Population *population, double percent, const char **proof, Error *error);

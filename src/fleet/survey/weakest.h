// Which few devices to give up, so that the rest have the most in common.
//
// To ask for each thing that 95% have is no answer: another 5% lack each, and few devices have them all.
#pragma once

#include "fleet/survey/population.h"

// The counted devices, in their order, less `allowance` at most. It is a greedy choice, not the best there
// is.
SurveyedDevices drop_weakest(const Population *population, size_t allowance);

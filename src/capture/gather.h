#pragma once

#include "capture/evidence.h"

// Fills in the evidence, by whatever workers it takes, and the report's instance and devices.
void gather_evidence(Evidence *evidence);

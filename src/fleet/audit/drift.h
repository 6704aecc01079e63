// What changed since the baseline.
#pragma once

#include "fleet/audit/model.h"

// The hosts must have been paired.
void draft_drift(Fleet *fleet, Draft *document);

// The inventory: counts, cohorts, and the lists of hosts and devices that the rest of the document refers to.
#pragma once

#include "fleet/audit/model.h"

void find_cohorts(Fleet *fleet, Snapshot *snapshot);
void draft_inventory(Fleet *fleet, Draft *document);

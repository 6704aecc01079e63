// Every device's capabilities for the page, each distinct value once.
#pragma once

#include "fleet/audit/model.h"

// output/fleet_output.h describes the entries.
void draft_catalogue(Fleet *fleet, Draft *document);

// The top of an audit's text: the verdict, the age of the reports, the findings and the policy.
#pragma once

#include "fleet_listing.h"

void print_fleet_findings(FleetListing *text);

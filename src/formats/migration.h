// Brings a report of an earlier schemaVersion up to today's, and records any rounding of its numbers.
#pragma once

#include "base/json.h"

// `report` has passed report_check_shape. The result may be it, or share its strings.
// Of a device it reads `summary`, `memory`, and `driverID` and `driverInfo` in `properties`.
Json *report_migrated(Arena *arena, Json *report);

// Capabilities in a form that a page can search without knowing any rule of Vulkan or of reports.
#pragma once

#include "fleet/audit/model.h"

// For each of today's devices, its `extensions`, `features`, `properties`, `queueFamilies` and `formats`.
// Of the extensions, structs and formats that any device has, one that is absent is unsupported, and one that
// is null is unknown. A promoted member stands only in its single struct. `rounded` has [number, lowest,
// highest] for each number of `properties` that the report's source may have rounded.
const Node **answer_for_devices(Fleet *fleet);

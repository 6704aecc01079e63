// The least that readers of a saved capsdump report rely on. output/report.schema.json has the rest.
#pragma once

#include "base/error.h"
#include "base/json.h"

// Fails, naming the key, for a later schemaVersion or a section of the wrong type. Unknown keys pass.
bool report_check_shape(Arena *arena, Json *report, Error *error);

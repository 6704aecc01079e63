// Reading a saved report, in any of the formats that capsdump knows.
#pragma once

#include "base/error.h"
#include "base/json.h"

// `path` may be "-" for standard input. NULL, with the file, line and cause in `error`, if it is no report.
Json *report_load(Arena *arena, const char *path, Error *error);

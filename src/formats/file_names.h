// What the path of a report says.
#pragma once

#include "base/json.h"

// `host.name`, or else the file's name less its folder, extension and compression. Never NULL; `path` may be.
const char *report_host_name(Arena *arena, Json *report, const char *path);
// Whether the name ends with .json, before any compression or number.
bool is_named_as_json(Arena *arena, const char *path);

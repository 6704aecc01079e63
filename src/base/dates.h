// Times as seconds since 1970 in UTC, and as ISO 8601 spells them.
#pragma once

#include <stdint.h>

#include "base/arena.h"

// Reads 2027-01-02T08:00:00, with Z, an offset such as +01:00 or neither, or a date alone. Accepts NULL.
bool parse_time(const char *text, int64_t *seconds);
// Such as 2027-01-02T08:00:00Z.
const char *time_text(Arena *arena, int64_t seconds);

#pragma once

#include "base/json.h"

// 16 hex digits that equal cards on equal drivers share. docs/report-format.md says what they cover.
const char *fingerprint_device(Arena *arena, Draft *device);

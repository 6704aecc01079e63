// A Vulkan Profiles file while it is being read: what a fault in it needs in order to name its line.
#pragma once

#include "formats/json_file.h"

typedef struct {
    Arena *arena;
    FileBytes bytes;
    Json *root;
    Error *error;
} RequirementFile;

// Fails with the file, the line of `place`, which is a key or a string in the file, and the cause.
bool fail_in_file(const RequirementFile *file, const char *place, const char *format, ...) PRINTF_LIKE(3, 4);

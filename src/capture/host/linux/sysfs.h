// Linux's evidence comes from small files in /sys, /proc and /etc. CAPSDUMP_SYSROOT moves them and /dev, for
// tests and for containers that have the host's mounted elsewhere.
#pragma once

#include "base/vector.h"

const char *in_sysroot(Arena *arena, const char *path);
bool sysroot_has(Arena *arena, const char *path);
const char *path_in(Arena *arena, const char *folder, const char *name);
bool folder_has(Arena *arena, const char *folder, const char *name);
// The paths of a folder's entries whose names start so, sorted.
Names entries_starting(Arena *arena, const char *folder, const char *prefix);

Names lines_of(Arena *arena, const char *path);
// The rest of a file's first line that starts with `prefix`, or NULL.
const char *line_after(Arena *arena, const char *path, const char *prefix);
// The first line without its trailing spaces, or NULL.
const char *attribute_text(Arena *arena, const char *folder, const char *name);
// -1, as sysfs itself has it, for what is absent or "Unknown".
double attribute_number(Arena *arena, const char *folder, const char *name);

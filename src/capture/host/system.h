// The machine around the GPUs. CAPSDUMP_SYSROOT moves /sys, /proc, /dev and /run, for tests and for
// containers that have the host's mounted elsewhere.
#pragma once

#include "base/json.h"

// Fills in the time, and the host's name, system and environment.
void describe_host(Arena *arena, DraftStore *drafts, Draft *report);
bool is_in_container(Arena *arena);
const char *system_path(Arena *arena, const char *path);
// The first line of a file that starts with `prefix`, without that and its newline; or NULL.
const char *read_line(Arena *arena, const char *path, const char *prefix);

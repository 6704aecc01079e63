// Which parts of a file lead to which parts of its report, so that a file can be read without the rest.
// This is all that the fleet knows of the formats; the tests compare it with reading whole files.
#pragma once

#include "fleet/reading/node.h"
#include "fleet/reading/outline.h"

enum { SEPARABLE_SECTION_COUNT = 4 };

// The sections of a device that depend only on their own parts, and on the file's format, the device's
// extensions and its API version. Nothing else in a report but the fingerprint and notes depends on them.
const char *separable_section(size_t index);

typedef VECTOR(Part *) Parts;

// One part for each device: an item of `devices`, or the whole of another tool's file.
Parts device_parts(Arena *arena, Part *root);
// Those under `device` that make one separable section.
Parts section_parts(Arena *arena, const Part *root, const Part *device, size_t section);

// Empties all that neither the host's name, the time nor a device's `summary` depends on.
// `narrowed` remembers the long lists of which only a few items matter.
void reduce_to_summaries(Pool *pool, Memo *narrowed, Part *root);

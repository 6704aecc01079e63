// Versions as people write them.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { MOST_VERSION_PARTS = 6 };

// The numbers of such as "535.104.05", and how many they are; 0 for any other text, or NULL.
size_t parse_version(const char *text, uint64_t parts[MOST_VERSION_PARTS]);

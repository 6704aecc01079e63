// When Khronos published each device extension. The registry itself does not say.
#pragma once

#include <stddef.h>

// Those that are not in the table were published by this header version.
enum { FIRST_DATED_HEADER = 162 };

typedef struct {
    long absent_at, present_at; // header versions
    const char *extensions;     // with spaces between them
} ExtensionDates;

extern const ExtensionDates extension_dates[];
extern const size_t extension_dates_count;

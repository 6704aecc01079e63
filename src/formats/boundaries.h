// Where one report ends and the next begins, in JSON or vulkaninfo's text that `cat` has joined.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    size_t searched, count;
} MarkSearch;

// Zeroed, it stands at the start of a report.
typedef struct {
    size_t searched;
    char first; // the first byte that is no space
    size_t quotes_counted;
    bool is_in_string; // at that offset
    MarkSearch banners, versions;
} BoundarySearch;

// The offset of the second report, or 0. When more bytes have arrived, it goes on from where it stopped.
size_t find_boundary(BoundarySearch *search, const char *bytes, size_t size);

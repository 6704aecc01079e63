// Where output goes. A regular file is replaced whole or not at all.
#pragma once

#include <stdio.h>

#include "base/error.h"

typedef struct {
    const char *name; // for messages
    const char *path; // the file to replace; NULL when writing straight to a stream
    FILE *stream;
    char *bytes; // held back until all is rendered
    size_t size;
} Destination;

// NULL or "-" is standard output. Fails at once where the file could not be written later.
bool destination_open(Arena *arena, const char *name, Destination *destination, Error *error);
// Closes the stream. With `keep` false the file stays as it was.
bool destination_close(Arena *arena, Destination *destination, bool keep, Error *error);

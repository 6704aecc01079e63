// Where output goes. A regular file is replaced whole or not at all.
#pragma once

#include "base/error.h"
#include "printer.h"

typedef struct {
    const char *name; // for messages
    const char *path; // the file to replace, or NULL
    FILE *stream;     // otherwise
} Destination;

// NULL or "-" is standard output. Fails at once where the file could not be written later.
bool destination_open(Arena *arena, const char *name, Destination *destination, Error *error);
bool destination_write(Arena *arena, const Destination *destination, Renderer render, Json *document,
                       Error *error);

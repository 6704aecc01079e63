// Cuts a stream of text into its reports, and holds each to the limit of size.
#pragma once

#include "formats/byte_stream.h"

enum {
    MAX_FILE_MIB = 128,
    MAX_OWN_FILE_MIB = 1024, // for what capsdump wrote: 64 devices with every extension take 583
};

// Ready for use with `stream` and `arena` alone.
typedef struct {
    ByteStream *stream;
    Arena *arena; // holds what has been read ahead
    bool keeps_whole;
    char *bytes;
    size_t start, end, capacity;
    bool is_done;
} Splitter;

// The next report, in `into`. NULL if the stream has a fault, as one that is too large gets.
char *splitter_next(Splitter *splitter, Arena *into, size_t *size);

// Where output goes, through a buffer: a file, a host's callback, or memory.
#pragma once

#include <string.h>

#include "base/arena.h"

enum { SINK_BUFFER_SIZE = 32 << 10 };

typedef struct {
    bool (*write)(void *context, const char *bytes, size_t size);
    void *context;
    bool has_failed; // nothing more is written after that
    size_t used;
    char buffer[SINK_BUFFER_SIZE];
} Sink;

Sink *sink_new(Arena *arena, bool (*write)(void *context, const char *bytes, size_t size), void *context);
void sink_bytes(Sink *sink, const char *bytes, size_t size);
void sink_printf(Sink *sink, const char *format, ...) PRINTF_LIKE(2, 3);
// False if any write has failed.
bool sink_flush(Sink *sink);

static inline void sink_text(Sink *sink, const char *text)
{
    sink_bytes(sink, text, strlen(text));
}

static inline void sink_char(Sink *sink, char character)
{
    if (sink->used == SINK_BUFFER_SIZE)
        sink_flush(sink);
    sink->buffer[sink->used++] = character;
}

// A sink that gathers its bytes in `text`, with a NUL after them.
typedef struct {
    Arena *arena;
    char *bytes;
    size_t size, capacity;
} SinkText;
Sink *sink_to_text(Arena *arena, SinkText *text);

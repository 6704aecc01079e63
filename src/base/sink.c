#include "base/sink.h"

#include <stdio.h>

Sink *sink_new(Arena *arena, bool (*write)(void *context, const char *bytes, size_t size), void *context)
{
    Sink *sink = arena_uninitialised(arena, sizeof *sink);
    sink->write = write;
    sink->context = context;
    sink->has_failed = false;
    sink->used = 0;
    return sink;
}

static void pass_on(Sink *sink, const char *bytes, size_t size)
{
    sink->has_failed = sink->has_failed || (size && !sink->write(sink->context, bytes, size));
}

bool sink_flush(Sink *sink)
{
    pass_on(sink, sink->buffer, sink->used);
    sink->used = 0;
    return !sink->has_failed;
}

void sink_bytes(Sink *sink, const char *bytes, size_t size)
{
    if (size > SINK_BUFFER_SIZE - sink->used)
        sink_flush(sink);
    if (size > SINK_BUFFER_SIZE) {
        pass_on(sink, bytes, size);
        return;
    }
    memcpy(sink->buffer + sink->used, bytes, size);
    sink->used += size;
}

void sink_printf(Sink *sink, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    size_t room = SINK_BUFFER_SIZE - sink->used;
    size_t size = (size_t)vsnprintf(sink->buffer + sink->used, room, format, values);
    va_end(values);
    if (size < room) {
        sink->used += size;
        return;
    }
    Arena scratch = {0};
    va_start(values, format);
    sink_text(sink, arena_vprintf(&scratch, format, values));
    va_end(values);
    arena_release(&scratch);
}

static bool gather(void *context, const char *bytes, size_t size)
{
    SinkText *text = context;
    if (text->size + size >= text->capacity) {
        size_t capacity = 2 * text->capacity + size;
        text->bytes = arena_grow(text->arena, text->bytes, text->capacity, capacity);
        text->capacity = capacity;
    }
    memcpy(text->bytes + text->size, bytes, size);
    text->bytes[text->size += size] = '\0';
    return true;
}

Sink *sink_to_text(Arena *arena, SinkText *text)
{
    Sink *sink = sink_new(arena, gather, text);
    *text = (SinkText){arena, arena_zeroed(arena, 1), 0, 1};
    return sink;
}

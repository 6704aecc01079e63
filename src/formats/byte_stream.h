// Bytes that are read once, in order: from a file, from memory, or unpacked from another stream.
#pragma once

#include "base/arena.h"
#include "os/os.h"

enum {
    STREAM_HEAD_SIZE = 512,       // where a file shows what it is
    STREAM_BLOCK_SIZE = 64 << 10, // what a decoder takes from its source at once
};

typedef struct ByteStream ByteStream;

struct ByteStream {
    ptrdiff_t (*read)(ByteStream *stream, char *buffer, size_t size);
    void (*close)(ByteStream *stream); // may be NULL
    void *state;
    uint64_t expected_size; // 0 if it is not known
    const char *fault;      // why it cannot be read any further, or NULL
    bool has_ended;
    size_t head_size, head_taken;
    char head[STREAM_HEAD_SIZE];
};

// "-" is standard input. A file that cannot be opened gives a stream with a fault.
ByteStream stream_of_path(Arena *arena, const char *path);
ByteStream stream_of_memory(Arena *arena, const char *bytes, size_t size);

// Fills `head` with the first bytes, which stream_read will still give.
void stream_peek(ByteStream *stream);
bool stream_head_has(const ByteStream *stream, size_t offset, const char *mark);
// How many bytes it gave: 0 at the end, and -1 after a fault.
ptrdiff_t stream_read(ByteStream *stream, char *buffer, size_t size);
// For `return stream_fail(stream, "…")` in a `read`.
ptrdiff_t stream_fail(ByteStream *stream, const char *fault);
void stream_close(ByteStream *stream);

// gzip, zstd and, for input only, xz. Input is told by its first bytes, and output by the name of its file.
#pragma once

#include "base/sink.h"
#include "formats/byte_stream.h"

// The length of the path without an ending that names a compression, or one that capsdump writes.
size_t length_without_any_compression(const char *path);
size_t length_without_compression(const char *path);

// False unless the head of `source` is that of a compression. What the decoder needs comes from `arena`.
bool stream_decompress(Arena *arena, ByteStream *source, ByteStream *plain);

// Lets `fill` write to `out`, through the compression that `path` names if it names one, and flushes `out`.
void write_compressed(Arena *arena, const char *path, Sink *out, void (*fill)(void *context, Sink *plain),
                      void *context);

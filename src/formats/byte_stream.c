#include "formats/byte_stream.h"

#include <errno.h>

#include "base/strings.h"

typedef struct {
    Arena *arena;
    OsFile descriptor;
} OpenFile;

static const char *file_fault(Arena *arena)
{
    return errno == EISDIR ? "is a folder, not a file"
                           : arena_printf(arena, "cannot read: %s", strerror(errno));
}

static ptrdiff_t read_file(ByteStream *stream, char *buffer, size_t size)
{
    OpenFile *file = stream->state;
    ptrdiff_t count = os_read(file->descriptor, buffer, size);
    return count < 0 ? stream_fail(stream, file_fault(file->arena)) : count;
}

static void close_file(ByteStream *stream)
{
    os_close(((OpenFile *)stream->state)->descriptor);
}

ByteStream stream_of_path(Arena *arena, const char *path)
{
    bool is_opened = !equals(path, "-");
    OpenFile *file = ARENA_NEW(arena, OpenFile);
    *file = (OpenFile){arena, is_opened ? os_open_to_read(path) : OS_STANDARD_INPUT};
    if (file->descriptor == OS_NO_FILE)
        return (ByteStream){.fault = file_fault(arena)};
    OsFileInfo info;
    bool has_size = os_open_file_info(file->descriptor, &info) && info.kind == OS_REGULAR_FILE;
    return (ByteStream){read_file, is_opened ? close_file : NULL, file, has_size ? info.size : 0};
}

typedef struct {
    const char *bytes;
    size_t size;
} UnreadBytes;

static size_t take_bytes(UnreadBytes *unread, char *buffer, size_t size)
{
    size = size < unread->size ? size : unread->size;
    if (!size)
        return 0;
    memcpy(buffer, unread->bytes, size);
    *unread = (UnreadBytes){unread->bytes + size, unread->size - size};
    return size;
}

static ptrdiff_t read_memory(ByteStream *stream, char *buffer, size_t size)
{
    return (ptrdiff_t)take_bytes(stream->state, buffer, size);
}

ByteStream stream_of_memory(Arena *arena, const char *bytes, size_t size)
{
    return (ByteStream){read_memory, NULL,
                        arena_copy(arena, &(UnreadBytes){bytes, size}, sizeof(UnreadBytes)), size};
}

static ptrdiff_t read_past_head(ByteStream *stream, char *buffer, size_t size)
{
    ptrdiff_t count = stream->fault ? -1 : stream->has_ended ? 0 : stream->read(stream, buffer, size);
    stream->has_ended = count == 0;
    return count;
}

void stream_peek(ByteStream *stream)
{
    while (stream->head_size < STREAM_HEAD_SIZE) {
        ptrdiff_t count =
            read_past_head(stream, stream->head + stream->head_size, STREAM_HEAD_SIZE - stream->head_size);
        if (count <= 0)
            return;
        stream->head_size += (size_t)count;
    }
}

bool stream_head_has(const ByteStream *stream, size_t offset, const char *mark)
{
    return offset + strlen(mark) <= stream->head_size &&
           memcmp(stream->head + offset, mark, strlen(mark)) == 0;
}

ptrdiff_t stream_read(ByteStream *stream, char *buffer, size_t size)
{
    UnreadBytes head = {stream->head + stream->head_taken, stream->head_size - stream->head_taken};
    size_t count = take_bytes(&head, buffer, size);
    stream->head_taken += count;
    return count ? (ptrdiff_t)count : read_past_head(stream, buffer, size);
}

ptrdiff_t stream_fail(ByteStream *stream, const char *fault)
{
    stream->fault = fault;
    return -1;
}

void stream_close(ByteStream *stream)
{
    if (stream->close)
        stream->close(stream);
    stream->close = NULL;
}

#include "formats/splitter.h"

#include "base/strings.h"
#include "formats/boundaries.h"

enum { FIRST_CAPACITY = 48 << 10, LARGEST_READ = 1 << 20, LARGEST_GROWTH = 16 << 20, OWN_MARK_REACH = 1024 };

// capsdump's JSON begins with its version, and its page with a policy of its own.
static bool is_own_file(const char *bytes, size_t size)
{
    size = size < OWN_MARK_REACH ? size : OWN_MARK_REACH;
    return find_in_bytes(bytes, size, "\"schemaVersion\"") ||
           find_in_bytes(bytes, size, " - capsdump</title>");
}

static bool is_within_limit(Splitter *splitter, size_t size)
{
    if (size <= (size_t)MAX_FILE_MIB << 20)
        return true;
    int limit = is_own_file(splitter->bytes + splitter->start, size) ? MAX_OWN_FILE_MIB : MAX_FILE_MIB;
    if (size > (size_t)limit << 20)
        splitter->stream->fault = arena_printf(splitter->arena, "larger than the limit of %d MiB", limit);
    return size <= (size_t)limit << 20;
}

static void make_room(Splitter *splitter, Arena *owner)
{
    size_t held = splitter->end - splitter->start;
    if (splitter->bytes && splitter->start)
        memmove(splitter->bytes, splitter->bytes + splitter->start, held);
    splitter->start = 0;
    splitter->end = held;
    if (held < splitter->capacity / 2)
        return;
    // One byte more than is expected lets the read that finds the end go into the same room.
    uint64_t expected = splitter->stream->expected_size;
    size_t capacity = held ? held + (held < LARGEST_GROWTH ? held : LARGEST_GROWTH)
                      : expected && expected < LARGEST_GROWTH ? (size_t)expected + 1
                                                              : FIRST_CAPACITY;
    if (capacity <= splitter->capacity)
        return;
    splitter->bytes = arena_grow(owner, splitter->bytes, splitter->capacity, capacity);
    splitter->capacity = capacity;
}

// Until the report at `start` is whole. Gives its size, or -1.
static ptrdiff_t read_report(Splitter *splitter, Arena *owner)
{
    for (BoundarySearch search = {0};;) {
        size_t held = splitter->end - splitter->start;
        size_t size = held && !splitter->keeps_whole
                          ? find_boundary(&search, splitter->bytes + splitter->start, held)
                          : 0;
        if (!is_within_limit(splitter, OR_ELSE(size, held)))
            return -1;
        if (size)
            return (ptrdiff_t)size;
        if (splitter->end == splitter->capacity)
            make_room(splitter, owner);
        size_t room = splitter->capacity - splitter->end;
        ptrdiff_t count = stream_read(splitter->stream, splitter->bytes + splitter->end,
                                      room < LARGEST_READ ? room : LARGEST_READ);
        if (count <= 0)
            return count < 0 ? -1 : (ptrdiff_t)held;
        splitter->end += (size_t)count;
    }
}

char *splitter_next(Splitter *splitter, Arena *into, size_t *size)
{
    // Most files hold one report, so the first is read straight into its place.
    bool is_first = !splitter->bytes;
    ptrdiff_t count = read_report(splitter, is_first ? into : splitter->arena);
    splitter->is_done = count < 0 || splitter->start + (size_t)count == splitter->end;
    if (count < 0)
        return NULL;
    *size = (size_t)count;
    char *report = splitter->bytes + splitter->start;
    splitter->start += *size;
    if (!is_first) {
        report = arena_copy(into, report, *size);
    } else if (!splitter->is_done) {
        splitter->capacity = splitter->end = splitter->end - *size;
        splitter->bytes = arena_copy(splitter->arena, report + *size, splitter->end);
        splitter->start = 0;
    }
    return report;
}

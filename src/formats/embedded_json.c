#include "formats/embedded_json.h"

#include "base/strings.h"

static char *keep_only(Arena *arena, FileBytes *file, const char *start, const char *end)
{
    char *bytes = arena_copy(arena, file->bytes, (size_t)(end - file->bytes));
    for (char *at = bytes; at < bytes + (start - file->bytes); at++)
        *at = *at == '\n' ? '\n' : ' ';
    *file = (FileBytes){file->path, bytes, (size_t)(end - file->bytes)};
    return bytes;
}

// output/page.c writes this. It has no "<" in the JSON, and puts each long integer into {"$integer":"…"}.
FileBytes json_in_page(Arena *arena, FileBytes file)
{
    static const char OPENING[] = "<script id=\"document\" type=\"application/json\">",
                      INTEGER[] = "{\"$integer\":\"";
    const char *start = find_in_bytes(file.bytes, file.size, OPENING), *end = file.bytes + file.size;
    if (!start)
        return (FileBytes){0};
    start += strlen(OPENING);
    const char *closing = memchr(start, '<', (size_t)(end - start));
    char *bytes = keep_only(arena, &file, start, closing ? closing : end);
    for (const char *at = bytes; (at = find_in_bytes(at, file.size - (size_t)(at - bytes), INTEGER));) {
        size_t offset = (size_t)(at - bytes), after = offset + strlen(INTEGER);
        while (after < file.size && bytes[after] != '"')
            after++;
        if (after + 1 < file.size && bytes[after + 1] == '}') {
            memset(bytes + offset, ' ', strlen(INTEGER));
            memset(bytes + after, ' ', strlen("\"}"));
        }
        at = bytes + after;
    }
    return file;
}

// A log may have JSON of its own, so a report is told by a key that its writer puts first.
static const char *find_report(const char *bytes, const char *end)
{
    static const char *const FIRST_KEYS[] = {"\"schemaVersion\"", "\"$schema\"", "\"capabilities\"",
                                             "\"environment\"", "\"core11\""};
    for (const char *at = bytes; (at = memchr(at, '{', (size_t)(end - at))); at++) {
        const char *line = at, *key = at + 1;
        while (line > bytes && (line[-1] == ' ' || line[-1] == '\t'))
            line--;
        while (key < end && (*key == ' ' || *key == '\t' || *key == '\r' || *key == '\n'))
            key++;
        for (size_t i = 0; (line == bytes || line[-1] == '\n') && i < COUNT_OF(FIRST_KEYS); i++)
            if ((size_t)(end - key) >= strlen(FIRST_KEYS[i]) &&
                memcmp(key, FIRST_KEYS[i], strlen(FIRST_KEYS[i])) == 0)
                return at;
    }
    return NULL;
}

FileBytes json_in_text(Arena *arena, FileBytes file)
{
    const char *end = file.bytes + file.size, *start = find_report(file.bytes, end);
    if (!start)
        return (FileBytes){0};
    const char *after = start + json_length(arena, (FileBytes){file.path, start, (size_t)(end - start)});
    // With a second report in it, the file is refused and not half read.
    keep_only(arena, &file, start, find_report(after, end) ? end : after);
    return file;
}

#include "formats/json_file.h"

#include <ctype.h>

#include "base/strings.h"

enum {
    LARGE_FILE_SIZE = 4 << 20, // from here on, depth is measured before any memory is spent on parsing
    HEAD_SIZE = 4096,          // where a file shows what else it is
    EXCERPT_SIZE = 24,
    MAX_LAYERED_APIS = 16,
};

#define LENIENT (YYJSON_READ_ALLOW_COMMENTS | YYJSON_READ_ALLOW_TRAILING_COMMAS)

bool json_file_read(Arena *arena, const char *path, FileBytes *file, Error *error)
{
    return unpack_only_file(arena, path, file, error);
}

static size_t line_at(FileBytes file, size_t offset)
{
    size_t line = 1;
    for (size_t i = 0; i < offset && i + 1 < file.size; i++)
        line += file.bytes[i] == '\n';
    return line;
}

static Json *fail_at(FileBytes file, size_t offset, const char *cause, Error *error)
{
    fail(error, "%s:%zu: %s", file_label(file.path), line_at(file, offset), cause);
    return NULL;
}

// The offset of the closing quote, or of the line's end if there is none.
static size_t end_of_string(FileBytes file, size_t quote)
{
    size_t at = quote + 1;
    for (;; at += 2) {
        while (at < file.size && file.bytes[at] != '"' && file.bytes[at] != '\\' && file.bytes[at] != '\n')
            at++;
        if (at >= file.size || file.bytes[at] != '\\')
            return at;
    }
}

// The offset of the first bracket past the limit, or 0.
static size_t find_too_deep(FileBytes file)
{
    static const char INDENT[] = "    "; // much of a large report
    ptrdiff_t depth = 0;
    for (size_t i = 0; i < file.size; i++) {
        while (file.size - i > strlen(INDENT) && memcmp(file.bytes + i, INDENT, strlen(INDENT)) == 0)
            i += strlen(INDENT);
        char byte = file.bytes[i];
        if (byte == '"')
            i = end_of_string(file, i);
        depth += (byte == '[' || byte == '{') - (byte == ']' || byte == '}');
        if (depth > MAX_JSON_DEPTH)
            return i;
    }
    return 0;
}

static Json *fail_too_deep(Arena *arena, FileBytes file, Error *error)
{
    return fail_at(file, find_too_deep(file),
                   arena_printf(arena, "nested deeper than the limit of %d levels", MAX_JSON_DEPTH), error);
}

// Values lie in one array, and too few of them cannot nest so deep.
static bool is_deeper_than(Json *container, size_t levels)
{
    if (levels == 0)
        return true;
    Json *end = container + json_span(container);
    for (Json *part = container + 1; part < end; part += json_span(part))
        if (json_span(part) >= levels && yyjson_is_ctn(part) && is_deeper_than(part, levels - 1))
            return true;
    return false;
}

// What people pass by mistake, told by its first bytes.
static const char *other_format(Arena *arena, FileBytes file)
{
    static const char WIDE_TEXT[] = "this is UTF-16 without a byte-order mark, or UTF-32; save it as UTF-8";
    if (unread_wrapping(file))
        return unread_wrapping(file);
    const char *head = arena_strndup(arena, file.bytes, file.size < HEAD_SIZE ? file.size : HEAD_SIZE);
    if (file.size >= 4 && strlen(head) < 2 && (file.bytes[1] || file.bytes[2] || file.bytes[3]))
        return WIDE_TEXT;
    head += strspn(head, " \t\r\n");
    if (starts_with(head, "```"))
        return "this begins with a Markdown code fence, around nothing that capsdump can read there";
    return *head == '<' ? "this is HTML or XML, not JSON" : NULL;
}

// The printable ASCII from `offset` on, so that a fault can be found in a file of one long line.
static const char *excerpt(Arena *arena, FileBytes file, size_t offset)
{
    size_t length = 0;
    while (length < EXCERPT_SIZE && offset + length < file.size &&
           isprint((unsigned char)file.bytes[offset + length]))
        length++;
    return length ? arena_printf(arena, ", at `%.*s`", (int)length, file.bytes + offset) : "";
}

static Json *explain(Arena *arena, FileBytes file, yyjson_read_err cause, Error *error)
{
    const char *other = other_format(arena, file);
    if (other)
        return fail_at(file, 0, other, error);
    if (!file.size || cause.code == YYJSON_READ_ERROR_EMPTY_CONTENT)
        return fail_at(file, 0, "the file is empty", error);
    if (find_too_deep(file))
        return fail_too_deep(arena, file, error);
    if (cause.code == YYJSON_READ_ERROR_UNEXPECTED_END || cause.code == YYJSON_READ_ERROR_INVALID_COMMENT)
        return fail_at(file, file.size, "the file is cut off: it ends before its JSON does", error);
    if (cause.code == YYJSON_READ_ERROR_UNEXPECTED_CONTENT)
        return fail_at(file, cause.pos, "more text follows the JSON; a file holds one document", error);
    if (cause.code == YYJSON_READ_ERROR_INVALID_STRING && contains_in_any_case(cause.msg, "UTF-8"))
        return fail_at(file, cause.pos, "this line is not UTF-8; save the file as UTF-8", error);
    return fail_at(file, cause.pos,
                   arena_printf(arena, "not valid JSON: %s%s", cause.msg, excerpt(arena, file, cause.pos)),
                   error);
}

static Json *parse(Arena *arena, FileBytes file, yyjson_read_flag flags, yyjson_read_err *cause)
{
    yyjson_alc allocator = json_allocator(arena);
    return yyjson_doc_get_root(yyjson_read_opts((char *)file.bytes, file.size, flags, &allocator, cause));
}

// gpuinfo.org's API leaves line breaks raw in strings. Writing them out again escapes them.
static Json *parse_raw_line_breaks(Arena *arena, FileBytes file)
{
    Json *raw = parse(arena, file, LENIENT | YYJSON_READ_ALLOW_INVALID_UNICODE, NULL);
    const char *escaped = raw ? json_compact(arena, raw) : NULL;
    return escaped ? json_parse(arena, escaped, strlen(escaped)) : NULL;
}

// Some releases of vulkaninfo number the items of one array: "pLayeredApis": ["0": {…}].
static Json *parse_numbered_items(Arena *arena, FileBytes file, yyjson_read_err cause)
{
    static const char ARRAY[] = "\"pLayeredApis\"";
    const size_t label_size = strlen("\"0\":");
    if (file.size > LARGE_FILE_SIZE || !find_in_bytes(file.bytes, cause.pos, ARRAY))
        return NULL;
    char *bytes = arena_copy(arena, file.bytes, file.size);
    file.bytes = bytes;
    Json *root = NULL;
    for (int i = 0; !root && i < MAX_LAYERED_APIS && cause.pos < file.size; i++) {
        char *label = bytes + cause.pos + 1 - label_size;
        if (label[0] != '"' || !isdigit((unsigned char)label[1]) || label[2] != '"' || label[3] != ':')
            break;
        memset(label, ' ', label_size);
        root = parse(arena, file, LENIENT, &cause);
    }
    return root;
}

Json *json_file_parse(Arena *arena, FileBytes file, Error *error)
{
    static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";
    const size_t mark_size = strlen(BYTE_ORDER_MARK);
    if (file.size >= mark_size && memcmp(file.bytes, BYTE_ORDER_MARK, mark_size) == 0)
        file = (FileBytes){file.path, file.bytes + mark_size, file.size - mark_size};
    if (file.size > LARGE_FILE_SIZE && find_too_deep(file))
        return fail_too_deep(arena, file, error);

    yyjson_read_err cause;
    Json *root = parse(arena, file, LENIENT, &cause);
    if (!root && cause.code == YYJSON_READ_ERROR_INVALID_STRING && strstr(cause.msg, "control character"))
        root = parse_raw_line_breaks(arena, file);
    if (!root)
        root = parse_numbered_items(arena, file, cause);
    if (!root)
        return explain(arena, file, cause, error);
    return is_deeper_than(root, MAX_JSON_DEPTH) ? fail_too_deep(arena, file, error) : root;
}

size_t json_length(Arena *arena, FileBytes file)
{
    yyjson_alc allocator = json_allocator(arena);
    yyjson_doc *parsed =
        file.size > LARGE_FILE_SIZE && find_too_deep(file)
            ? NULL
            : yyjson_read_opts((char *)file.bytes, file.size,
                               LENIENT | YYJSON_READ_ALLOW_INVALID_UNICODE | YYJSON_READ_STOP_WHEN_DONE,
                               &allocator, NULL);
    return parsed ? yyjson_doc_get_read_size(parsed) : file.size;
}

static const char *first_key(Json *object)
{
    JSON_EACH_KEY (key, value, object)
        return key;
    return NULL;
}

// The parser unescapes strings in place, in a copy of the file, so a string's address tells its offset.
// Parsing again shows where the copy begins.
size_t json_file_line(Arena *arena, FileBytes file, Json *root, const char *place)
{
    yyjson_alc allocator = json_allocator(arena);
    yyjson_doc *again = yyjson_read_opts((char *)file.bytes, file.size, LENIENT, &allocator, NULL);
    if (!again || !place || !first_key(root))
        return 1;
    return line_at(file,
                   (size_t)(first_key(again->root) - again->str_pool) + (size_t)(place - first_key(root)));
}

static void close_stream(void *stream)
{
    stream_close(stream);
}

Json *json_file_load(Arena *arena, const char *path, Error *error)
{
    ByteStream *stream = ARENA_NEW(arena, ByteStream);
    arena_on_release(arena, close_stream, stream);
    *stream = stream_of_path(arena, path);
    FileBytes file = {path};
    file.bytes = splitter_next(&(Splitter){stream, arena, .keeps_whole = true}, arena, &file.size);
    stream_close(stream);
    if (!file.bytes)
        fail(error, "%s: %s", path, stream->fault);
    return file.bytes ? json_file_parse(arena, file, error) : NULL;
}

#include "printer.h"

#include <inttypes.h>

#include "base/strings.h"

static const char *const COLOURS[] = {
    [STYLE_HEADING] = "1",  [STYLE_DIM] = "2",    [STYLE_GOOD] = "32",
    [STYLE_WARNING] = "33", [STYLE_BAD] = "1;31",
};

size_t control_length(const char *character)
{
    const unsigned char *text = (const unsigned char *)character;
    if (text[0] < 0x20 || text[0] == 0x7f)
        return 1;
    if (text[0] == 0xc2 && text[1] >= 0x80 && text[1] <= 0x9f)
        return 2;
    bool is_override = text[0] == 0xe2 && text[1] == 0x80 && text[2] >= 0xa8 && text[2] <= 0xae;
    bool is_isolate = text[0] == 0xe2 && text[1] == 0x81 && text[2] >= 0xa6 && text[2] <= 0xa9;
    return is_override || is_isolate ? 3 : 0;
}

// A byte outside " " to "~" sets its top bit in one of the three terms.
static bool are_eight_printable(const char *bytes)
{
    const uint64_t ones = 0x0101010101010101;
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return !((word | (word + ones) | (word - ones * ' ')) & ones * 0x80);
}

// Eight bytes at a time, since nearly all text is printable ASCII. The last eight overlap those before.
static bool is_printable_ascii(const char *text, size_t length)
{
    if (length < 8) {
        while (*text >= ' ' && *text <= '~')
            text++;
        return !*text;
    }
    for (size_t at = 0; at + 8 < length; at += 8)
        if (!are_eight_printable(text + at))
            return false;
    return are_eight_printable(text + length - 8);
}

static void write_escaped(Sink *out, const char *text)
{
    for (const char *at = text; *at;) {
        const char *start = at;
        while (!control_length(at))
            at++;
        sink_bytes(out, start, (size_t)(at - start));
        for (size_t length = *at ? control_length(at) : 0; length; length--)
            sink_printf(out, "\\x%02x", (unsigned char)*at++);
    }
}

void print_text(Printer *printer, Style style, const char *text)
{
    const char *colour = printer->colour ? COLOURS[style] : NULL;
    if (colour)
        sink_printf(printer->out, "\033[%sm", colour);
    size_t length = strlen(text);
    if (is_printable_ascii(text, length))
        sink_bytes(printer->out, text, length);
    else
        write_escaped(printer->out, text);
    if (colour)
        sink_text(printer->out, "\033[0m");
}

void print_spaces(Printer *printer, size_t count)
{
    static const char SPACES[] = "                                ";
    for (size_t part; count; count -= part) {
        part = count < strlen(SPACES) ? count : strlen(SPACES);
        sink_bytes(printer->out, SPACES, part);
    }
}

void print(Printer *printer, Style style, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    print_text(printer, style, arena_vprintf(printer->arena, format, values));
    va_end(values);
}

void print_line(Printer *printer, Style style, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    print_text(printer, style, arena_vprintf(printer->arena, format, values));
    va_end(values);
    print_newline(printer);
}

void print_newline(Printer *printer)
{
    sink_char(printer->out, '\n');
}

void render_json(Printer *printer, Json *document)
{
    json_write(printer->out, document);
}

const char *value_text(Arena *arena, Json *value)
{
    if (!value || yyjson_is_null(value))
        return "unknown";
    if (yyjson_is_str(value))
        return yyjson_get_str(value);
    if (yyjson_is_bool(value))
        return yyjson_is_true(value) ? "true" : "false";
    if (!yyjson_is_ctn(value))
        return json_compact(arena, value);
    Names parts = {0};
    JSON_EACH (item, value)
        PUSH(arena, parts, arena_printf(arena, yyjson_is_ctn(item) ? "(%s)" : "%s", value_text(arena, item)));
    JSON_EACH_KEY (key, member, value)
        PUSH(
            arena, parts,
            arena_printf(arena, yyjson_is_ctn(member) ? "%s=(%s)" : "%s=%s", key, value_text(arena, member)));
    return parts.count ? join(arena, parts, ", ") : "none";
}

const char *bytes_text(Arena *arena, uint64_t bytes)
{
    static const char *const UNITS[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    size_t unit = 0;
    while (unit + 1 < COUNT_OF(UNITS) && bytes >> (10 * (unit + 1)))
        unit++;
    uint64_t scale = UINT64_C(1) << (10 * unit);
    if (bytes % scale == 0)
        return arena_printf(arena, "%" PRIu64 " %s", bytes / scale, UNITS[unit]);
    return arena_printf(arena, "%.1f %s", (double)bytes / (double)scale, UNITS[unit]);
}

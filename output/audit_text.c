#include "audit_renderers.h"
#include "base/strings.h"

enum { LONGEST_VALUE = 400, SMALLEST_SIZE_IN_UNITS = 1 << 20 };

const char *brief_value_text(Arena *arena, const char *path, Json *value)
{
    const char *text = value_text(arena, value);
    uint64_t number = yyjson_get_uint(value);
    bool is_size = ends_with(path, "Bytes") || ends_with(path, ".size") || ends_with(path, "Size");
    if (is_size && number >= SMALLEST_SIZE_IN_UNITS && number < INT64_MAX)
        return arena_printf(arena, "%s (%s)", text, bytes_text(arena, number));
    size_t cut = strlen(text) > LONGEST_VALUE ? LONGEST_VALUE - 1 : 0;
    while (cut && text[cut] != ' ')
        cut--;
    return cut ? arena_printf(arena, "%.*s ...", (int)cut, text) : text;
}

void print_report_errors(Printer *printer, Json *problems)
{
    JSON_EACH (problem, problems)
        print_line(printer, STYLE_WARNING, "Incomplete report: %s",
                   value_text(printer->arena, JSON_AT(problem, "message")));
}

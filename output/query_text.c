#include "base/strings.h"
#include "query_renderers.h"

enum { LONGEST_VALUE = 400, SMALLEST_SIZE_IN_UNITS = 1 << 20 };

const char *gpu_indexes_text(Arena *arena, Names indexes)
{
    return arena_printf(arena, "GPU%s %s", indexes.count > 1 ? "s" : "", join(arena, indexes, ", "));
}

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

static const char *required_text(Arena *arena, Json *unmet)
{
    const char *relation = JSON_STRING(unmet, "relation"), *path = JSON_STRING(unmet, "path");
    Json *required = JSON_AT(unmet, "required");
    const char *value = brief_value_text(arena, path, required);
    if (equals(relation, "revision"))
        return yyjson_get_uint(required) > 1 ? arena_printf(arena, "revision %s", value) : "the extension";
    if (equals(relation, "other than") && yyjson_is_true(required))
        return "false or nothing";
    return equals(relation, "exactly") || equals(relation, "with")
               ? value
               : arena_printf(arena, "%s %s", relation, value);
}

const char *requirement_text(Arena *arena, Json *unmet)
{
    const char *path = JSON_STRING(unmet, "path");
    return equals(JSON_STRING(unmet, "relation"), "to hold")
               ? path
               : arena_printf(arena, "%s: needs %s", path, required_text(arena, unmet));
}

const char *unmet_text(Arena *arena, Json *unmet)
{
    const char *path = JSON_STRING(unmet, "path"), *reason = JSON_STRING(unmet, "reason");
    const char *state = JSON_STRING(unmet, "state"), *text = requirement_text(arena, unmet);
    Json *actual = JSON_AT(unmet, "actual");
    if (!equals(JSON_STRING(unmet, "relation"), "to hold")) {
        if (equals(state, "present"))
            text = arena_printf(arena, "%s; has %s", text, brief_value_text(arena, path, actual));
        else if (!reason || equals(state, "unsupported"))
            text = arena_printf(arena, "%s; %s", text, state);
    }
    return reason ? arena_printf(arena, "%s; %s", text, reason) : text;
}

const char *incompleteness_text(Arena *arena, Json *problem)
{
    return arena_printf(arena, "Incomplete report: %s", value_text(arena, JSON_AT(problem, "message")));
}

void print_report_errors(Printer *printer, Json *problems)
{
    JSON_EACH (problem, problems)
        print_line(printer, STYLE_WARNING, "%s", incompleteness_text(printer->arena, problem));
}

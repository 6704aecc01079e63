#include "base/strings.h"
#include "query_renderers.h"

void render_pick_index(Printer *printer, Json *document)
{
    Json *index = JSON_AT(document, "deviceIndex");
    if (yyjson_is_uint(index))
        print_line(printer, STYLE_PLAIN, "%s", value_text(printer->arena, index));
}

const char *candidate_text(Arena *arena, Json *candidate)
{
    Json *unmet = JSON_AT(candidate, "unmet");
    const char *text = arena_printf(
        arena, "GPU %s, %s: %s", value_text(arena, JSON_AT(candidate, "deviceIndex")),
        value_text(arena, JSON_AT(candidate, "device")), OR_ELSE(JSON_STRING(candidate, "reason"), "picked"));
    if (!yyjson_arr_size(unmet) || !ends_with(text, "requirements"))
        return text;
    size_t more = yyjson_arr_size(unmet) - 1;
    return arena_printf(arena, "%s (%s%s)", text, unmet_text(arena, yyjson_arr_get_first(unmet)),
                        more ? arena_printf(arena, "; and %zu more", more) : "");
}

void render_pick_text(Printer *printer, Json *document)
{
    JSON_EACH (candidate, JSON_AT(document, "candidates"))
        print_line(printer, yyjson_is_true(JSON_AT(candidate, "picked")) ? STYLE_GOOD : STYLE_PLAIN, "%s",
                   candidate_text(printer->arena, candidate));
    print_report_errors(printer, JSON_AT(document, "problems"));
}

// Quotes only where a shell needs them, so that `env` and --env-file can take the lines too.
static void print_shell_word(Printer *printer, const char *text)
{
    static const char PLAIN[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-+.,:/@";
    // No shell takes a `!` at the end of a line for a reference to its history.
    const char *odd = text + strspn(text, PLAIN);
    if (!*odd || equals(odd, "!")) {
        print_text(printer, STYLE_PLAIN, text);
        return;
    }
    for (const char *rest = text;; rest++) {
        int length = (int)strcspn(rest, "'");
        print(printer, STYLE_PLAIN, "'%.*s'%s", length, rest, rest[length] ? "\\'" : "");
        if (!*(rest += length))
            return;
    }
}

void render_pick_variables(Printer *printer, Json *document)
{
    JSON_EACH_KEY (name, value, JSON_AT(document, "environment")) {
        print(printer, STYLE_PLAIN, "%s=", name);
        print_shell_word(printer, yyjson_get_str(value));
        print_newline(printer);
    }
}

#include <inttypes.h>

#include "audit_renderers.h"
#include "base/strings.h"

static const struct {
    const char *effect, *heading, *mark;
    Style style;
} GROUPS[] = {
    {"loss", "Losses", "-", STYLE_BAD},
    {"gain", "Gains", "+", STYLE_GOOD},
    {"neutral", "Other changes", "~", STYLE_WARNING},
};

static const char *device_text(Arena *arena, Json *summary)
{
    if (!yyjson_is_obj(summary))
        return "no such device";
    return arena_printf(arena, "%s, driver %s", value_text(arena, JSON_AT(summary, "name")),
                        value_text(arena, JSON_AT(summary, "driverVersion")));
}

static void print_pairs(Printer *printer, Json *document)
{
    Arena *arena = printer->arena;
    print_line(printer, STYLE_HEADING, "%s -> %s", JSON_STRING(document, "before", "file"),
               JSON_STRING(document, "after", "file"));
    JSON_EACH (pair, JSON_AT(document, "devices")) {
        const char *before = device_text(arena, JSON_AT(pair, "before")),
                   *after = device_text(arena, JSON_AT(pair, "after"));
        if (equals(before, after))
            print_line(printer, STYLE_PLAIN, "  %s", before);
        else
            print_line(printer, STYLE_PLAIN, "  %s -> %s", before, after);
    }
}

static void print_values(Printer *printer, Json *change)
{
    Arena *arena = printer->arena;
    const char *path = JSON_STRING(change, "path"), *kind = JSON_STRING(change, "kind");
    Json *before = JSON_AT(change, "before"), *after = JSON_AT(change, "after");
    Json *lost = JSON_AT(change, "lost"), *gained = JSON_AT(change, "gained");
    if (yyjson_arr_size(lost))
        print(printer, STYLE_BAD, " lost %s%s", value_text(arena, lost), yyjson_arr_size(gained) ? ";" : "");
    if (yyjson_arr_size(gained))
        print(printer, STYLE_GOOD, " gained %s", value_text(arena, gained));
    if (lost)
        return;
    Json *only = yyjson_is_null(before) ? after : before;
    if (equals(kind, "changed"))
        print(printer, STYLE_PLAIN, " %s -> %s", brief_value_text(arena, path, before),
              brief_value_text(arena, path, after));
    else if (equals(path, "device") || ends_with(path, "]")) // the path says which one
        print(printer, STYLE_PLAIN, " %s", kind);
    else
        print(printer, STYLE_PLAIN, " %s (%s%s)", kind, strstr(path, "extensions.") ? "revision " : "",
              brief_value_text(arena, path, only));
}

static size_t print_group(Printer *printer, Json *document, size_t group)
{
    bool has_several_devices = yyjson_arr_size(JSON_AT(document, "devices")) > 1;
    size_t count = 0;
    Json *previous = NULL;
    JSON_EACH (change, JSON_AT(document, "changes")) {
        if (!equals(JSON_STRING(change, "effect"), GROUPS[group].effect))
            continue;
        if (!count++) {
            print_newline(printer);
            print_line(printer, STYLE_HEADING, "%s", GROUPS[group].heading);
        }
        Json *index = JSON_AT(change, "deviceIndex"), *pair = JSON_AT(change, "pair");
        if (has_several_devices && !yyjson_equals(pair, previous) && !yyjson_is_null(pair))
            print_line(printer, STYLE_DIM, " GPU %" PRIu64 ": %s", yyjson_get_uint(index),
                       value_text(printer->arena, JSON_AT(change, "device")));
        previous = pair;
        print(printer, GROUPS[group].style, "  %s ", GROUPS[group].mark);
        print(printer, STYLE_PLAIN, "%s:", JSON_STRING(change, "path"));
        print_values(printer, change);
        print_newline(printer);
    }
    return count;
}

void render_diff_text(Printer *printer, Json *document)
{
    print_pairs(printer, document);
    size_t counts[COUNT_OF(GROUPS)], unknown = yyjson_arr_size(JSON_AT(document, "notCompared"));
    for (size_t group = 0; group < COUNT_OF(GROUPS); group++)
        counts[group] = print_group(printer, document, group);
    print_newline(printer);
    if (yyjson_arr_size(JSON_AT(document, "changes")))
        print_line(printer, STYLE_HEADING, "%zu lost, %zu gained, %zu otherwise changed.", counts[0],
                   counts[1], counts[2]);
    else
        print_line(printer, STYLE_GOOD, "No differences.");
    if (unknown)
        print_line(printer, STYLE_DIM,
                   "Not compared, as only one report has a value: %zu; --json lists the paths.", unknown);
    print_report_errors(printer, JSON_AT(document, "problems"));
}

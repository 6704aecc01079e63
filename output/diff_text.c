// diff --text: the overview, and then every change under its whole path.
#include "base/strings.h"
#include "diff_output.h"
#include "query_renderers.h"

const EffectLook EFFECT_LOOKS[EFFECT_LOOK_COUNT] = {
    {"loss", "Losses", "-", "lost", STYLE_BAD},
    {"gain", "Gains", "+", "gained", STYLE_GOOD},
    {"neutral", "Other changes", "~", "changed", STYLE_WARNING},
};

const char *change_text(Arena *arena, Json *change)
{
    const char *path = JSON_STRING(change, "path"), *kind = JSON_STRING(change, "kind");
    Json *before = JSON_AT(change, "before"), *after = JSON_AT(change, "after");
    Names lists = {0};
    for (size_t i = 0; i < 2; i++) {
        Json *items = JSON_AT(change, EFFECT_LOOKS[i].verb);
        if (yyjson_arr_size(items))
            PUSH(arena, lists, arena_printf(arena, "%s %s", EFFECT_LOOKS[i].verb, value_text(arena, items)));
    }
    if (lists.count)
        return join(arena, lists, "; ");
    if (equals(kind, "changed"))
        return arena_printf(arena, "%s -> %s", brief_value_text(arena, path, before),
                            brief_value_text(arena, path, after));
    if (equals(path, "device") || ends_with(path, "]")) // the path says which one
        return kind;
    return arena_printf(arena, "%s (%s%s)", kind, strstr(path, "extensions.") ? "revision " : "",
                        brief_value_text(arena, path, yyjson_is_null(before) ? after : before));
}

static void print_changes(Printer *printer, Json *document, const EffectLook *look)
{
    Arena *arena = printer->arena;
    bool has_several_devices = yyjson_arr_size(JSON_AT(document, "devices")) > 1;
    Json *previous = NULL;
    JSON_EACH (change, JSON_AT(document, "changes")) {
        if (!equals(JSON_STRING(change, "effect"), look->effect))
            continue;
        if (!previous) {
            print_newline(printer);
            print_line(printer, STYLE_HEADING, "%s", look->heading);
        }
        Json *pair = JSON_AT(change, "pair");
        if (has_several_devices && !yyjson_equals(pair, previous) && !yyjson_is_null(pair))
            print_line(printer, STYLE_DIM, " GPU %s: %s", value_text(arena, JSON_AT(change, "deviceIndex")),
                       value_text(arena, JSON_AT(change, "device")));
        previous = pair;
        print(printer, look->style, "  %s ", look->mark);
        print_line(printer, STYLE_PLAIN, "%s: %s", JSON_STRING(change, "path"), change_text(arena, change));
    }
}

void print_diff_totals(Printer *printer, Json *document)
{
    size_t counts[EFFECT_LOOK_COUNT] = {0}, unknown = yyjson_arr_size(JSON_AT(document, "notCompared"));
    JSON_EACH (change, JSON_AT(document, "changes"))
        for (size_t i = 0; i < EFFECT_LOOK_COUNT; i++)
            counts[i] += equals(JSON_STRING(change, "effect"), EFFECT_LOOKS[i].effect);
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

void render_diff_text(Printer *printer, Json *document)
{
    print_diff_overview(printer, document, true);
    for (size_t i = 0; i < EFFECT_LOOK_COUNT; i++)
        print_changes(printer, document, &EFFECT_LOOKS[i]);
    print_diff_totals(printer, document);
}

#include "base/strings.h"
#include "diff_output.h"
#include "paragraph.h"
#include "query_renderers.h"

enum { MARGIN = 2, INDENT = 14, USUAL_WIDTH = 100, NARROWEST = 60 };

size_t diff_width(const Printer *printer)
{
    return printer->width >= NARROWEST && printer->width < USUAL_WIDTH ? printer->width : USUAL_WIDTH;
}

Names names_in(Arena *arena, Json *list)
{
    Names names = {0};
    JSON_EACH (item, list)
        PUSH(arena, names, value_text(arena, item));
    return names;
}

const char *names_within(Arena *arena, Names names, size_t width)
{
    size_t shown = 0;
    for (size_t used = 0; shown < names.count; shown++) {
        used += strlen(names.items[shown]) + (shown ? strlen(", ") : 0);
        if (shown && used + (shown + 1 < names.count ? strlen(" and 100 more") : 0) > width)
            break;
    }
    const char *text = join(arena, (Names){names.items, shown}, ", ");
    return shown == names.count ? text : arena_printf(arena, "%s and %zu more", text, names.count - shown);
}

static void print_row(Printer *printer, const char *label, Style style, const char *text)
{
    Paragraph paragraph = begin_paragraph(printer, MARGIN, STYLE_DIM, label, INDENT);
    add_words(&paragraph, style, text);
    print_newline(printer);
}

// NULL stands for what a report does not say.
static void print_if_changed(Printer *printer, const char *label, const char *before, const char *after)
{
    if (before && after && !equals(before, after))
        print_row(printer, label, STYLE_PLAIN, arena_printf(printer->arena, "%s -> %s", before, after));
}

static const char *driver_text(Arena *arena, Json *summary)
{
    const char *name = JSON_STRING(summary, "driver"), *version = JSON_STRING(summary, "driverVersion");
    const char *release = JSON_STRING(summary, "driverRelease");
    if (!version)
        return NULL;
    return arena_printf(arena, "%s%s%s%s", OR_ELSE(name, ""), name ? " " : "", version,
                        release ? arena_printf(arena, " (%s)", release) : "");
}

static const char *memory_text(Arena *arena, Json *summary)
{
    Json *bytes = JSON_AT(summary, "memoryBytes");
    if (!yyjson_is_uint(bytes))
        return NULL;
    bool is_shared = yyjson_is_uint(JSON_AT(summary, "vramBytes")) && !JSON_UINT(summary, "vramBytes");
    return arena_printf(arena, "%s%s", bytes_text(arena, yyjson_get_uint(bytes)), is_shared ? " shared" : "");
}

// `lines` is the most for each of the two lists, or 0 for no limit.
static void print_lost_and_gained(Printer *printer, const char *label, Json *lists, size_t lines)
{
    enum { LEFT_AT_LINE_ENDS = 24 };
    Arena *arena = printer->arena;
    for (size_t i = 0; i < 2; i++) {
        const EffectLook *look = &EFFECT_LOOKS[i];
        Names names = names_in(arena, JSON_AT(lists, look->verb));
        size_t room = lines ? lines * (diff_width(printer) - INDENT - LEFT_AT_LINE_ENDS) : SIZE_MAX;
        if (!names.count)
            continue;
        print_row(printer, label, look->style,
                  arena_printf(arena, "%s %s", look->verb, names_within(arena, names, room)));
        label = "";
    }
}

Names indexes_changed_alike(Arena *arena, Json *pairs, Json *first, size_t number)
{
    Names indexes = {0};
    JSON_EACH (pair, pairs)
        if (pair == first || (yyjson_is_uint(JSON_AT(pair, "sameAs")) && JSON_UINT(pair, "sameAs") == number))
            PUSH(arena, indexes, value_text(arena, JSON_AT(pair, "deviceIndex")));
    return indexes;
}

static void print_pair(Printer *printer, Names indexes, Json *pair, bool is_whole)
{
    Arena *arena = printer->arena;
    Json *before = JSON_AT(pair, "before"), *after = JSON_AT(pair, "after");
    bool is_gone = !yyjson_is_obj(after), is_new = !yyjson_is_obj(before);
    print_newline(printer);
    print(printer, STYLE_HEADING, "%s: %s", gpu_indexes_text(arena, indexes),
          value_text(arena, JSON_AT(is_gone ? before : after, "name")));
    if (is_gone || is_new)
        print(printer, is_gone ? STYLE_BAD : STYLE_GOOD, " %s %s", indexes.count > 1 ? "are" : "is",
              is_gone ? "gone" : "new");
    print_newline(printer);
    const char *old_name = JSON_STRING(before, "name");
    if (old_name && !is_gone && !equals(old_name, JSON_STRING(after, "name")))
        print_row(printer, "Was", STYLE_PLAIN, old_name);
    print_if_changed(printer, "Vulkan", JSON_STRING(before, "apiVersion"), JSON_STRING(after, "apiVersion"));
    print_if_changed(printer, "Driver", driver_text(arena, before), driver_text(arena, after));
    print_if_changed(printer, "Memory", memory_text(arena, before), memory_text(arena, after));
    print_lost_and_gained(printer, "Headlines", JSON_AT(pair, "headlines"), 0);
    print_lost_and_gained(printer, "Extensions", JSON_AT(pair, "extensions"), is_whole ? 0 : 3);
}

void print_diff_overview(Printer *printer, Json *document, bool is_whole)
{
    print_line(printer, STYLE_HEADING, "%s -> %s", JSON_STRING(document, "before", "file"),
               JSON_STRING(document, "after", "file"));
    Json *pairs = JSON_AT(document, "devices"), *extensions = JSON_AT(document, "instanceExtensions");
    size_t number = 0;
    JSON_EACH (pair, pairs) {
        if (!yyjson_is_uint(JSON_AT(pair, "sameAs")))
            print_pair(printer, indexes_changed_alike(printer->arena, pairs, pair, number), pair, is_whole);
        number++;
    }
    const char *before = JSON_STRING(document, "before", "loader"),
               *after = JSON_STRING(document, "after", "loader");
    if ((!before || !after || equals(before, after)) && !yyjson_arr_size(JSON_AT(extensions, "lost")) &&
        !yyjson_arr_size(JSON_AT(extensions, "gained")))
        return;
    print_line(printer, STYLE_HEADING, "Instance");
    print_if_changed(printer, "Vulkan", before, after);
    print_lost_and_gained(printer, "Extensions", extensions, is_whole ? 0 : 1);
}

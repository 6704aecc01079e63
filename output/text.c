#include <inttypes.h>

#include "base/strings.h"
#include "model/summary.h"
#include "report_renderers.h"
#include "summary.h"
#include "views.h"
#include "wording.h"

enum { INDENT = 2, WIDEST_ALIGNED_NAME = 64, KIBIBYTE = 1024 };

typedef struct {
    Printer *printer;
    Names byte_members; // sorted
} Text;

static void print_members(Text *text, Json *container, size_t depth);

// Whether a value takes lines of its own under its name.
static bool is_nested(Json *value)
{
    if (yyjson_is_obj(value))
        return yyjson_obj_size(value);
    JSON_EACH (item, value)
        if (yyjson_is_ctn(item))
            return true;
    return false;
}

// What a number stands for, where its digits do not tell, else NULL.
static const char *meaning_of(Text *text, const char *name, uint64_t number)
{
    Arena *arena = text->printer->arena;
    if (number < KIBIBYTE)
        return NULL;
    if (bsearch(&name, text->byte_members.items, text->byte_members.count, sizeof name, compare_names))
        return bytes_text(arena, number);
    if (equals(name, "apiVersion") || equals(name, "specVersion"))
        return api_version_text(arena, number);
    if (ends_with(name, "ID") || equals(name, "drmFormatModifier"))
        return arena_printf(arena, "0x%" PRIx64, number);
    return NULL;
}

static void print_scalar(Text *text, const char *name, Json *value)
{
    Printer *printer = text->printer;
    Style style = yyjson_is_true(value)    ? STYLE_GOOD
                  : yyjson_is_false(value) ? STYLE_DIM
                  : yyjson_is_null(value)  ? STYLE_WARNING
                                           : STYLE_PLAIN;
    if (yyjson_is_null(value) && (equals(name, "detail") || equals(name, "hint"))) // there is no remark
        print_text(printer, STYLE_DIM, "(none)");
    else
        print_text(printer, style, value_text(printer->arena, value));
    const char *meaning = meaning_of(text, name, yyjson_is_uint(value) ? yyjson_get_uint(value) : 0);
    if (meaning)
        print(printer, STYLE_DIM, " (%s)", meaning);
}

static void print_member(Text *text, const char *name, Json *value, size_t depth, size_t name_width)
{
    Printer *printer = text->printer;
    print_spaces(printer, depth * INDENT);
    if (is_nested(value)) {
        print_text(printer, STYLE_HEADING, name);
        print_newline(printer);
        print_members(text, value, depth + 1);
        return;
    }
    size_t length = strlen(name);
    print_text(printer, STYLE_PLAIN, name);
    print_spaces(printer, length < name_width ? name_width - length : 0);
    sink_text(printer->out, " = ");
    if (!yyjson_arr_size(value))
        print_scalar(text, name, value);
    JSON_EACH (item, value) {
        if (item != yyjson_arr_get_first(value))
            sink_text(printer->out, ", ");
        print_scalar(text, name, item);
    }
    print_newline(printer);
}

static void print_members(Text *text, Json *container, size_t depth)
{
    size_t name_width = 0, index = 0;
    JSON_EACH_KEY (name, value, container) {
        size_t length = strlen(name);
        if (length > name_width && length <= WIDEST_ALIGNED_NAME && !yyjson_is_obj(value))
            name_width = length;
    }
    JSON_EACH_KEY (name, value, container)
        print_member(text, name, value, depth, name_width);
    JSON_EACH (item, container)
        print_member(text, arena_printf(text->printer->arena, "[%zu]", index++), item, depth, 0);
}

static void print_title(Printer *printer, const char *owner, const char *title)
{
    print_newline(printer);
    print_line(printer, STYLE_HEADING, "== %s: %s ==", owner, title);
}

static void print_row(Printer *printer, Style style, Names cells, const size_t *widths)
{
    for (size_t column = 0; column < cells.count; column++) {
        print_spaces(printer, INDENT + (column ? widths[column - 1] - strlen(cells.items[column - 1]) : 0));
        print_text(printer, style, cells.items[column]);
    }
    print_newline(printer);
}

static void widen(size_t *widths, Names cells)
{
    for (size_t column = 0; column < cells.count; column++)
        if (strlen(cells.items[column]) > widths[column])
            widths[column] = strlen(cells.items[column]);
}

static void print_view(Printer *printer, const char *owner, const ViewTable *view)
{
    size_t *widths = ARENA_ARRAY(printer->arena, size_t, view->columns.count);
    widen(widths, view->columns);
    FOR_EACH (row, view->rows)
        widen(widths, *row);
    print_title(printer, owner, view->title);
    if (view->rows.count)
        print_row(printer, STYLE_DIM, view->columns, widths);
    FOR_EACH (row, view->rows)
        print_row(printer, STYLE_PLAIN, *row, widths);
    if (view_note(view))
        print_line(printer, view->is_incomplete ? STYLE_WARNING : STYLE_DIM, "  %s", view_note(view));
}

// The plain members of `object` under one title, then each nested one under its own.
static void print_sections(Text *text, const char *owner, Json *object)
{
    print_title(text->printer, owner, "general");
    JSON_EACH_KEY (name, value, object)
        if (!is_nested(value))
            print_member(text, name, value, 1, strlen("driverManifest"));
    JSON_EACH_KEY (name, value, object)
        if (is_nested(value) && !equals(name, "devices")) {
            print_title(text->printer, owner, name);
            print_members(text, value, 1);
        }
}

void render_text(Printer *printer, Json *report)
{
    Text text = {printer, byte_members(printer->arena)};
    SORT(text.byte_members, compare_names);
    print_report_heading(printer, report, false);
    print_device_summaries(printer, report);
    print_sections(&text, "System", report);
    JSON_EACH (device, JSON_AT(report, "devices")) {
        const char *owner = arena_printf(printer->arena, "GPU %" PRIu64, JSON_UINT(device, "index"));
        ViewTables views = device_views(printer->arena, view_device(printer->arena, report, device));
        FOR_EACH (view, views)
            print_view(printer, owner, view);
        print_sections(&text, owner, device);
    }
}

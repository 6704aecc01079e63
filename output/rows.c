#include "rows.h"

#include <string.h>

// A spreadsheet runs a cell that begins with one of these, unless an apostrophe comes first.
static bool looks_like_formula(const char *text)
{
    char first = text[strspn(text, " ")];
    return first && strchr("=+-@", first);
}

// Control characters become escapes, as on a terminal, so a row is always one line.
static void write_text_cell(Printer *printer, const char *text)
{
    bool is_quoted = strpbrk(text, "\",;");
    sink_text(printer->out, is_quoted ? "\"" : "");
    sink_text(printer->out, looks_like_formula(text) ? "'" : "");
    for (const char *quote; (quote = strchr(text, '"')); text = quote + 1)
        print(printer, STYLE_PLAIN, "%.*s\"\"", (int)(quote - text), text);
    print(printer, STYLE_PLAIN, "%s", text);
    sink_text(printer->out, is_quoted ? "\"" : "");
}

static void write_csv_row(Printer *printer, Json *row)
{
    const char *separator = "";
    JSON_EACH (cell, row) {
        sink_text(printer->out, separator);
        separator = ",";
        if (yyjson_is_str(cell))
            write_text_cell(printer, yyjson_get_str(cell));
        else if (yyjson_is_ctn(cell))
            write_text_cell(printer, json_compact(printer->arena, cell));
        else if (!yyjson_is_null(cell))
            sink_text(printer->out, json_compact(printer->arena, cell));
    }
    print_newline(printer);
}

void render_csv(Printer *printer, Json *table)
{
    Arena scratch = {0};
    Printer row_printer = {printer->out, &scratch};
    write_csv_row(&row_printer, JSON_AT(table, "columns"));
    JSON_EACH (row, JSON_AT(table, "rows")) {
        arena_reset(&scratch);
        write_csv_row(&row_printer, row);
    }
    arena_release(&scratch);
}

void render_ndjson(Printer *printer, Json *table)
{
    Arena scratch = {0};
    JSON_EACH (row, JSON_AT(table, "rows")) {
        arena_reset(&scratch);
        DraftStore *drafts = draft_store_new(&scratch);
        Draft *object = yyjson_mut_obj(drafts);
        yyjson_arr_iter columns = yyjson_arr_iter_with(JSON_AT(table, "columns"));
        JSON_EACH (cell, row)
            yyjson_mut_obj_add_val(drafts, object, yyjson_get_str(yyjson_arr_iter_next(&columns)),
                                   yyjson_val_mut_copy(drafts, cell));
        sink_printf(printer->out, "%s\n", draft_compact(&scratch, object));
    }
    arena_release(&scratch);
}

#include "rows.h"

#include "base/strings.h"
#include "report/load.h"

static const char *const SUMMARY_COLUMNS[] = {
    "name", "vendor", "type", "apiVersion", "driver", "driverVersion", "vramBytes", "pciAddress", "uuid"};

bool columns_resolve(Arena *arena, Names added, Json *report, Columns *columns, Error *error)
{
    *columns = (Columns){0};
    PUSH(arena, columns->names, "host");
    PUSH(arena, columns->names, "device");
    for (size_t i = 0; i < COUNT_OF(SUMMARY_COLUMNS); i++)
        PUSH(arena, columns->names, SUMMARY_COLUMNS[i]);
    PUSH(arena, columns->names, "capturedAt");
    FOR_EACH (name, added)
        if (!names_contain(columns->names, *name)) {
            const Lookup *lookup = lookup_resolve(arena, *name, report, error);
            if (!lookup)
                return false;
            PUSH(arena, columns->names, *name);
            PUSH(arena, columns->lookups, lookup);
        }
    return true;
}

static Draft *draft_cell(Drafts *drafts, Json *value)
{
    return value ? yyjson_val_mut_copy(drafts, value) : yyjson_mut_null(drafts);
}

// A column keeps one type, so an extension is true or false, and so is a feature that the device lacks.
static Draft *draft_added_cell(Drafts *drafts, const Lookup *lookup, const DeviceView *view)
{
    Arena *arena = drafts->alc.ctx;
    Reading reading = lookup_reading(arena, lookup, view);
    Match match = lookup_matches(arena, lookup, view).items[0];
    bool is_extension =
        starts_with(match.path, "extensions.") || starts_with(match.path, "instance.extensions.");
    bool is_feature = starts_with(match.path, "features.") && match.member;
    if (reading.presence == PRESENCE_UNSUPPORTED && (is_extension || is_feature))
        return yyjson_mut_false(drafts);
    return is_extension && reading.value ? yyjson_mut_true(drafts) : draft_cell(drafts, reading.value);
}

Draft *draft_row(Drafts *drafts, const Columns *columns, const char *host, Json *report, Json *device)
{
    Draft *row = yyjson_mut_arr(drafts);
    draft_append(row, draft_text(drafts, host));
    draft_append(row, draft_cell(drafts, JSON_AT(device, "index")));
    for (size_t i = 0; i < COUNT_OF(SUMMARY_COLUMNS); i++)
        draft_append(row, draft_cell(drafts, JSON_AT(device, "summary", SUMMARY_COLUMNS[i])));
    draft_append(row, draft_cell(drafts, JSON_AT(report, "capturedAt")));
    const DeviceView *view = columns->lookups.count ? view_device(drafts->alc.ctx, report, device) : NULL;
    FOR_EACH (lookup, columns->lookups)
        draft_append(row, draft_added_cell(drafts, *lookup, view));
    return row;
}

Json *table_of_rows(Arena *arena, Drafts *drafts, Names names, Draft *rows)
{
    Draft *table = yyjson_mut_obj(drafts);
    draft_set(drafts, table, "columns", yyjson_mut_arr_with_str(drafts, names.items, names.count));
    draft_set(drafts, table, "rows", rows);
    return json_from_draft(arena, table);
}

Json *report_rows(Arena *arena, Json *report, const char *path, Names added, Error *error)
{
    Columns columns;
    if (!columns_resolve(arena, added, report, &columns, error))
        return NULL;
    Drafts *drafts = drafts_new(arena);
    Draft *rows = yyjson_mut_arr(drafts);
    JSON_EACH (device, JSON_AT(report, "devices"))
        draft_append(rows,
                     draft_row(drafts, &columns, report_host_name(arena, report, path), report, device));
    return table_of_rows(arena, drafts, columns.names, rows);
}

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
    fputs(is_quoted ? "\"" : "", printer->out);
    fputs(looks_like_formula(text) ? "'" : "", printer->out);
    for (const char *quote; (quote = strchr(text, '"')); text = quote + 1)
        print(printer, STYLE_PLAIN, "%.*s\"\"", (int)(quote - text), text);
    print(printer, STYLE_PLAIN, "%s", text);
    fputs(is_quoted ? "\"" : "", printer->out);
}

static void write_csv_row(Printer *printer, Json *row)
{
    const char *separator = "";
    JSON_EACH (cell, row) {
        fputs(separator, printer->out);
        separator = ",";
        if (yyjson_is_str(cell))
            write_text_cell(printer, yyjson_get_str(cell));
        else if (yyjson_is_ctn(cell))
            write_text_cell(printer, json_compact(printer->arena, cell));
        else if (!yyjson_is_null(cell))
            fputs(json_compact(printer->arena, cell), printer->out);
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
        Drafts *drafts = drafts_new(&scratch);
        Draft *object = yyjson_mut_obj(drafts);
        yyjson_arr_iter columns = yyjson_arr_iter_with(JSON_AT(table, "columns"));
        JSON_EACH (cell, row)
            yyjson_mut_obj_add_val(drafts, object, yyjson_get_str(yyjson_arr_iter_next(&columns)),
                                   draft_cell(drafts, cell));
        fprintf(printer->out, "%s\n", draft_compact(&scratch, object));
    }
    arena_release(&scratch);
}

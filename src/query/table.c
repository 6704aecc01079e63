#include "query/table.h"

#include "base/strings.h"
#include "model/summary.h"

// Scripts count columns, so the summary's later fields go after the time.
#define FIRST_AFTER_TIME "memoryBytes"

bool columns_resolve(Arena *arena, Names added, Json *report, Columns *columns, Error *error)
{
    *columns = (Columns){0};
    PUSH(arena, columns->names, "host");
    PUSH(arena, columns->names, "device");
    FOR_EACH (field, SUMMARY_FIELDS) {
        if (equals(*field, FIRST_AFTER_TIME))
            PUSH(arena, columns->names, "capturedAt");
        PUSH(arena, columns->names, *field);
    }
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

Draft *draft_row(DraftStore *drafts, const Columns *columns, const char *host, Json *report, Json *device)
{
    Draft *row = yyjson_mut_arr(drafts);
    draft_append(row, draft_text(drafts, host));
    draft_append(row, draft_copy(drafts, JSON_AT(device, "index")));
    FOR_EACH (field, SUMMARY_FIELDS) {
        if (equals(*field, FIRST_AFTER_TIME))
            draft_append(row, draft_copy(drafts, JSON_AT(report, "capturedAt")));
        draft_append(row, draft_copy(drafts, JSON_AT(device, "summary", *field)));
    }
    const DeviceView *view = columns->lookups.count ? view_device(drafts->alc.ctx, report, device) : NULL;
    FOR_EACH (lookup, columns->lookups)
        draft_append(row, draft_copy(drafts, lookup_cell(drafts->alc.ctx, *lookup, view).value));
    return row;
}

Json *table_of_rows(Arena *arena, DraftStore *drafts, Names names, Draft *rows)
{
    Draft *table = yyjson_mut_obj(drafts);
    draft_set(drafts, table, "columns", yyjson_mut_arr_with_str(drafts, names.items, names.count));
    draft_set(drafts, table, "rows", rows);
    return json_from_draft(arena, table);
}

Json *report_rows(Arena *arena, Json *report, const char *host, Names added, Error *error)
{
    Columns columns;
    if (!columns_resolve(arena, added, report, &columns, error))
        return NULL;
    DraftStore *drafts = draft_store_new(arena);
    Draft *rows = yyjson_mut_arr(drafts);
    JSON_EACH (device, JSON_AT(report, "devices"))
        draft_append(rows, draft_row(drafts, &columns, host, report, device));
    return table_of_rows(arena, drafts, columns.names, rows);
}

// One row for each device of a fleet.
#include "fleet/audit/compliance.h"
#include "query/table.h"

typedef struct {
    const Fleet *fleet;
    Columns columns;
    Json **rows; // for each device
} FleetTable;

static void tabulate_host(Pool *pool, size_t index, void *context)
{
    FleetTable *table = context;
    const Host *host = &table->fleet->now.hosts.items[index];
    DraftStore *drafts = draft_store_new(pool->scratch);
    Json *report = node_to_json(pool->scratch, host->report);
    const HostDevice *own = host->devices.items;
    JSON_EACH (device, JSON_AT(report, "devices")) {
        Draft *row = draft_row(drafts, &table->columns, host->name, report, device);
        if (host->results)
            yyjson_mut_arr_add_str(
                drafts, row, own->is_software || own->is_hidden ? "ignored" : verdict_name(own->verdict));
        table->rows[device_number(table->fleet, own++)] = json_from_draft(pool->kept, row);
    }
}

Json *fleet_rows(Fleet *fleet, Names added_columns, Error *error)
{
    FleetTable table = {fleet, .rows = ARENA_ARRAY(fleet->arena, Json *, fleet->now.devices.count)};
    if (!columns_resolve(fleet->arena, added_columns, NULL, &table.columns, error))
        return NULL;
    if (fleet->request.profiles.count) {
        check_fleet(fleet);
        PUSH(fleet->arena, table.columns.names, "verdict");
    }
    threads_run(fleet->threads, "Making rows", fleet->now.hosts.count, tabulate_host, &table);
    Draft *rows = yyjson_mut_arr(fleet->drafts);
    for (size_t i = 0; i < fleet->now.devices.count; i++)
        draft_append(rows, yyjson_val_mut_copy(fleet->drafts, table.rows[i]));
    return table_of_rows(fleet->arena, fleet->drafts, table.columns.names, rows);
}

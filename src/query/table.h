// One flat row for each GPU. docs/fleets.md lists the columns.
// A table is {"columns": [name…], "rows": [[cell…]…]}, where a cell is null if it is not known.
#pragma once

#include "base/error.h"
#include "base/vector.h"
#include "query/lookup.h"

// The table for one report. `host` may be NULL, and `added` holds the --column names.
// NULL if one of them means nothing.
Json *report_rows(Arena *arena, Json *report, const char *host, Names added, Error *error);

// The pieces, for a table of many reports.
typedef struct {
    Names names;                    // the standard columns, then the added ones
    VECTOR(const Lookup *) lookups; // of the added ones
} Columns;

// `report` may be NULL, as for lookup_resolve.
bool columns_resolve(Arena *arena, Names added, Json *report, Columns *columns, Error *error);
// Without added columns it reads only the device's `index` and `summary`.
Draft *draft_row(DraftStore *drafts, const Columns *columns, const char *host, Json *report, Json *device);
Json *table_of_rows(Arena *arena, DraftStore *drafts, Names names, Draft *rows);

// Tables that answer questions about a device, in words. The text and the page show the same ones.
#pragma once

#include "base/vector.h"
#include "model/view.h"

typedef struct {
    const char *id, *title;
    Names columns;
    VECTOR(Names) rows;
    size_t entry_count; // before rows are merged
    bool is_incomplete; // something that it needs failed, or is not in the report
} ViewTable;

typedef VECTOR(ViewTable) ViewTables;

// Matrices, vectors, video, TOSA and the uses of formats, each one even if it has no rows.
ViewTables device_views(Arena *arena, const DeviceView *device);
// What to say under a view that is empty or incomplete, else NULL.
const char *view_note(const ViewTable *view);

enum { TOSA_OPERATION, TOSA_ENGINE, TOSA_LEVEL, TOSA_KIND, TOSA_NAME, TOSA_QUALITY, TOSA_FAMILIES };
ViewTable tosa_view(Arena *arena, const DeviceView *device);

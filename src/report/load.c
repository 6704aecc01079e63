#include "report/load.h"

Json *report_load(Arena *arena, const char *path, Error *error)
{
    yyjson_alc allocator = json_allocator(arena);
    Json *report = yyjson_doc_get_root(yyjson_read_file(path, 0, &allocator, NULL));
    if (!report)
        fail(error, "cannot read %s", path);
    return report;
}

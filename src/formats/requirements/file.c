#include "formats/requirements/file.h"

bool fail_in_file(const RequirementFile *file, const char *place, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    const char *cause = arena_vprintf(file->arena, format, values);
    va_end(values);
    return fail(file->error, "%s:%zu: %s", file_label(file->bytes.path),
                json_file_line(file->arena, file->bytes, file->root, place), cause);
}

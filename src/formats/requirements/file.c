#include "formats/requirements/file.h"

#include "base/strings.h"

// The parser unescapes strings in place, in a copy of the file, so a string's address tells its offset.
static size_t line_of(const RequirementFile *file, const char *place)
{
    yyjson_obj_iter keys = yyjson_obj_iter_with(file->root);
    const char *first_key = yyjson_get_str(yyjson_obj_iter_next(&keys)), *bytes = file->bytes.bytes;
    if (!first_key || !place)
        return 1;
    const char *quoted = arena_printf(file->arena, "\"%s\"", first_key);
    const char *found = find_in_bytes(bytes, file->bytes.size, quoted);
    size_t offset = (found ? (size_t)(found - bytes) : 0) + (size_t)(place - first_key), line = 1;
    for (size_t i = 0; i < offset && i < file->bytes.size; i++)
        line += bytes[i] == '\n';
    return line;
}

bool fail_in_file(const RequirementFile *file, const char *place, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    const char *cause = arena_vprintf(file->arena, format, values);
    va_end(values);
    return fail(file->error, "%s:%zu: %s", file_label(file->bytes.path), line_of(file, place), cause);
}

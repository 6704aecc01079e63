#include "capture/host/linux/sysfs.h"

#include "base/files.h"
#include "base/strings.h"
#include "os/os.h"

const char *in_sysroot(Arena *arena, const char *path)
{
    const char *root = os_variable("CAPSDUMP_SYSROOT");
    return root ? arena_printf(arena, "%s%s", root, path) : path;
}

bool sysroot_has(Arena *arena, const char *path)
{
    return os_can_access(in_sysroot(arena, path), OS_EXISTS);
}

const char *path_in(Arena *arena, const char *folder, const char *name)
{
    return arena_printf(arena, "%s/%s", folder, name);
}

bool folder_has(Arena *arena, const char *folder, const char *name)
{
    return os_can_access(path_in(arena, folder, name), OS_EXISTS);
}

Names entries_starting(Arena *arena, const char *folder, const char *prefix)
{
    Names names, paths = {0};
    list_folder(arena, folder, &names);
    FOR_EACH (name, names)
        if (starts_with(*name, prefix))
            PUSH(arena, paths, path_in(arena, folder, *name));
    return paths;
}

Names lines_of(Arena *arena, const char *path)
{
    enum { LONGEST_FILE = 8192 };
    return split(arena, read_small_file(arena, path, LONGEST_FILE), "\n");
}

const char *line_after(Arena *arena, const char *path, const char *prefix)
{
    Names lines = lines_of(arena, path);
    FOR_EACH (line, lines)
        if (starts_with(*line, prefix))
            return *line + strlen(prefix);
    return NULL;
}

const char *attribute_text(Arena *arena, const char *folder, const char *name)
{
    const char *line = line_after(arena, path_in(arena, folder, name), "");
    size_t length = line ? strlen(line) : 0;
    while (length && line[length - 1] == ' ')
        length--;
    return length ? arena_strndup(arena, line, length) : NULL;
}

double attribute_number(Arena *arena, const char *folder, const char *name)
{
    const char *text = attribute_text(arena, folder, name);
    char *end = NULL;
    double number = text ? strtod(text, &end) : 0;
    return end != text && number >= 0 && number <= UINT32_MAX ? number : -1;
}

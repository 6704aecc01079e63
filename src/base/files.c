#include "base/files.h"

#include "base/strings.h"
#include "os/os.h"

const char *file_name(const char *path)
{
    for (const char *separator; (separator = strpbrk(path, os_folder_separators));)
        path = separator + 1;
    return path;
}

const char *link_target(Arena *arena, const char *path)
{
    OsPath target;
    return os_read_link(path, &target) ? arena_strdup(arena, target.text) : NULL;
}

const char *real_path(Arena *arena, const char *path)
{
    OsPath real;
    return os_real_path(path, &real) ? arena_strdup(arena, real.text) : NULL;
}

const char *path_from(Arena *arena, const char *folder, const char *path)
{
    return !folder || os_is_absolute(path) || equals(path, "-") ? path
                                                                : arena_printf(arena, "%s/%s", folder, path);
}

void collect_name(void *collector, const char *name)
{
    NameCollector *into = collector;
    PUSH(into->arena, into->names, arena_strdup(into->arena, name));
}

static void collect_entry(void *collector, const char *name, MAYBE_UNUSED bool is_file)
{
    collect_name(collector, name);
}

bool list_folder(Arena *arena, const char *path, Names *names)
{
    NameCollector listing = {arena};
    bool is_listed = os_each_in_folder(path, collect_entry, &listing);
    SORT(listing.names, compare_names);
    *names = listing.names;
    return is_listed;
}

char *read_small_file(Arena *arena, const char *path, size_t limit)
{
    OsFile file = os_open_to_read(path);
    if (file == OS_NO_FILE)
        return NULL;
    char *text = arena_uninitialised(arena, limit + 1);
    size_t size = 0;
    ptrdiff_t count = 0;
    while (size < limit && (count = os_read(file, text + size, limit - size)) > 0)
        size += (size_t)count;
    os_close(file);
    text[size] = '\0';
    return count < 0 ? NULL : arena_grow(arena, text, limit + 1, size + 1);
}

#include "fleet/reading/files.h"

#include <errno.h>

#include "base/files.h"
#include "base/strings.h"
#include "os/os.h"

// The folders above the one in hand, so that a link back to one of them is not followed for ever.
typedef struct Ancestor {
    const struct Ancestor *parent;
    OsFileInfo info;
} Ancestor;

static bool is_among(const Ancestor *ancestors, OsFileInfo folder)
{
    return ancestors &&
           ((ancestors->info.volume == folder.volume && ancestors->info.number == folder.number) ||
            is_among(ancestors->parent, folder));
}

static void add_folder(Arena *arena, const char *folder, size_t place_at, const Ancestor *ancestors,
                       FoundFiles *files)
{
    Names names;
    if (!list_folder(arena, folder, &names))
        PUSH(arena, *files,
             {folder, ancestors->parent ? folder + place_at : folder,
              arena_printf(arena, "%s: cannot read: %s", folder, strerror(errno))});
    FOR_EACH (name, names) {
        if (**name == '.')
            continue;
        const char *path = arena_printf(arena, "%s%s%s", folder, *file_name(folder) ? "/" : "", *name);
        OsFileInfo info = {OS_REGULAR_FILE}; // if it cannot be told, reading will say why
        os_file_info(path, &info);
        if (info.kind == OS_FOLDER && !is_among(ancestors, info))
            add_folder(arena, path, place_at, &(Ancestor){ancestors, info}, files);
        else if (info.kind != OS_FOLDER) // opening a stray pipe would wait for ever
            PUSH(arena, *files,
                 {path, path + place_at,
                  info.kind == OS_OTHER_FILE ? arena_printf(arena, "%s: not a regular file", path) : NULL});
    }
}

static bool add_files(Arena *arena, const char *path, FoundFiles *files, Error *error)
{
    OsFileInfo info = {OS_OTHER_FILE};
    if (!equals(path, "-") && !os_file_info(path, &info))
        return fail(error, "%s: cannot read: %s", path, strerror(errno));
    if (info.kind == OS_FOLDER)
        add_folder(arena, path, strlen(path) + (*file_name(path) != '\0'), &(Ancestor){NULL, info}, files);
    else
        PUSH(arena, *files, {path, path, .is_named = true});
    return true;
}

bool find_files(Arena *arena, Names paths, FoundFiles *files, Error *error)
{
    FoundFiles found = {0};
    FOR_EACH (path, paths)
        if (!add_files(arena, *path, &found, error))
            return false;
    SORT(found, compare_names);
    FOR_EACH (file, found)
        if (file == found.items || !equals(file->path, file[-1].path))
            PUSH(arena, *files, *file);
        else
            files->items[files->count - 1].is_named |= file->is_named;
    return true;
}

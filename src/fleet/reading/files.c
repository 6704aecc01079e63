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

typedef struct {
    Arena *arena;
    const char *folder;
    size_t place_at;
    const Ancestor *ancestors;
    FoundFiles *files;
} FolderWalk;

static void add_folder(FolderWalk walk);

static void add_entry(void *context, const char *name, bool is_file)
{
    const FolderWalk *walk = context;
    if (*name == '.')
        return;
    Arena *arena = walk->arena;
    const char *path = arena_printf(arena, "%s%s%s", walk->folder, *file_name(walk->folder) ? "/" : "", name);
    OsFileInfo info = {OS_REGULAR_FILE}; // if it cannot be told, reading will say why
    if (!is_file)
        os_file_info(path, &info);
    if (info.kind == OS_FOLDER && !is_among(walk->ancestors, info))
        add_folder(
            (FolderWalk){arena, path, walk->place_at, &(Ancestor){walk->ancestors, info}, walk->files});
    else if (info.kind != OS_FOLDER) // opening a stray pipe would wait for ever
        PUSH(arena, *walk->files,
             {path, path + walk->place_at,
              info.kind == OS_OTHER_FILE ? arena_printf(arena, "%s: not a regular file", path) : NULL});
}

static void add_folder(FolderWalk walk)
{
    if (!os_each_in_folder(walk.folder, add_entry, &walk))
        PUSH(walk.arena, *walk.files,
             {walk.folder, walk.ancestors->parent ? walk.folder + walk.place_at : walk.folder,
              arena_printf(walk.arena, "%s: cannot read: %s", walk.folder, strerror(errno))});
}

static bool add_files(Arena *arena, const char *path, FoundFiles *files, Error *error)
{
    OsFileInfo info = {OS_OTHER_FILE};
    if (!equals(path, "-") && !os_file_info(path, &info))
        return fail(error, "%s: cannot read: %s", path, strerror(errno));
    if (info.kind == OS_FOLDER)
        add_folder((FolderWalk){arena, path, strlen(path) + (*file_name(path) != '\0'),
                                &(Ancestor){NULL, info}, files});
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

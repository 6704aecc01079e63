#include "fleet/reading/files.h"

#include <errno.h>
#include <fts.h>

#include "base/strings.h"

static void visit(Arena *arena, FTS *walk, FTSENT *entry, FoundFiles *files)
{
    bool is_named = entry->fts_level == FTS_ROOTLEVEL;
    if (!is_named && entry->fts_name[0] == '.') {
        fts_set(walk, entry, FTS_SKIP);
        return;
    }
    if (entry->fts_info == FTS_D || entry->fts_info == FTS_DP || entry->fts_info == FTS_DC)
        return;
    const char *path = arena_strdup(arena, entry->fts_path), *refusal = NULL;
    if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR)
        refusal = arena_printf(arena, "%s: cannot read: %s", path, strerror(entry->fts_errno));
    else if (entry->fts_info == FTS_DEFAULT && !is_named) // opening a stray pipe would wait for ever
        refusal = arena_printf(arena, "%s: not a regular file", path);
    const FTSENT *root = entry;
    while (root->fts_level > FTS_ROOTLEVEL)
        root = root->fts_parent;
    const char *place = is_named ? path : path + root->fts_pathlen;
    PUSH(arena, *files, (FoundFile){path, is_named ? place : place + (*place == '/'), refusal});
}

static bool add_files(Arena *arena, const char *path, FoundFiles *files, Error *error)
{
    if (equals(path, "-"))
        return PUSH(arena, *files, (FoundFile){path, path});
    FTS *walk = fts_open((char *[]){(char *)path, NULL}, FTS_LOGICAL, NULL);
    FTSENT *entry = walk ? fts_read(walk) : NULL;
    bool exists = entry && entry->fts_info != FTS_NS;
    if (!exists)
        fail(error, "%s: cannot read: %s", path, strerror(entry ? entry->fts_errno : errno));
    for (; exists && entry; entry = fts_read(walk))
        visit(arena, walk, entry, files);
    if (walk)
        fts_close(walk);
    return exists;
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
    return true;
}

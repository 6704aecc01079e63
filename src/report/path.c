#include "report/path.h"

const char *path_text(Arena *arena, const Path *path)
{
    if (!path->parent)
        return path->key;
    const char *above = path_text(arena, path->parent);
    if (path->key)
        return arena_printf(arena, "%s.%s", above, path->key);
    return path->label ? arena_printf(arena, "%s[%s]", above, path->label)
                       : arena_printf(arena, "%s[%zu]", above, path->index);
}

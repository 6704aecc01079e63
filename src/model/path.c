#include "model/path.h"
#include "base/strings.h"

#include <string.h>

// Writes the path and gives its end. `rest` is the room to leave for the steps below it.
// It joins by hand, as a large diff spent a tenth of its time in printf here.
static char *write_path(Arena *arena, const Path *path, size_t rest, char **start)
{
    if (!path)
        return *start = arena_uninitialised(arena, rest);
    const char *step = OR_ELSE(path->key, OR_ELSE(path->label, arena_printf(arena, "%zu", path->index)));
    char *end = write_path(arena, path->parent, rest + strlen(step) + strlen("[]"), start);
    end = append_text(end, !path->key ? "[" : path->parent ? "." : "");
    return append_text(append_text(end, step), path->key ? "" : "]");
}

const char *path_text(Arena *arena, const Path *path)
{
    char *start;
    write_path(arena, path, 1, &start);
    return start;
}

#include "base/strings.h"

bool ends_with(const char *text, const char *suffix)
{
    return text && strlen(text) >= strlen(suffix) && equals(text + strlen(text) - strlen(suffix), suffix);
}

bool names_contain(Names names, const char *name)
{
    FOR_EACH (known, names)
        if (equals(*known, name))
            return true;
    return false;
}

Names split(Arena *arena, const char *text, const char *separators)
{
    Names pieces = {0};
    char *rest = text ? arena_strdup(arena, text) : NULL;
    for (const char *piece; (piece = strsep(&rest, separators));)
        if (*piece)
            PUSH(arena, pieces, piece);
    return pieces;
}

char *join(Arena *arena, Names names, const char *separator)
{
    size_t size = 1;
    FOR_EACH (name, names)
        size += strlen(*name) + strlen(separator);
    char *joined = arena_zeroed(arena, size), *end = joined;
    FOR_EACH (name, names)
        end = stpcpy(name == names.items ? end : stpcpy(end, separator), *name);
    return joined;
}

int compare_names(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

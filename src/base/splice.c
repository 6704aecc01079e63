#include "base/splice.h"

#include "base/hash.h"

// This relies on the layout that yyjson documents for finished values: a container is followed by its
// contents, and its `ofs` is the size of all that in bytes.

static int compare_places(const void *left, const void *right)
{
    const Splice *first = left, *second = right;
    return (first->old > second->old) - (first->old < second->old);
}

// Takes the splices that lie in `value` from the front of `rest`, and gives the end of the copy.
static Json *copy_value(Json *out, Json *value, Splices *rest)
{
    Json *end = unsafe_yyjson_get_next(value);
    if (rest->count && rest->items->old == value) {
        value = rest->items++->new;
        rest->count--;
    } else if (rest->count && rest->items->old < end) {
        Json *head = out++;
        *head = *value;
        for (Json *inner = value + 1; inner < end; inner = unsafe_yyjson_get_next(inner))
            out = copy_value(out, inner, rest);
        head->uni.ofs = (size_t)(out - head) * sizeof *out;
        return out;
    }
    return (Json *)memcpy(out, value, json_span(value) * sizeof *out) + json_span(value);
}

Json *json_spliced(Arena *arena, Json *root, Splices splices)
{
    size_t span = json_span(root);
    FOR_EACH (splice, splices)
        span += json_span(splice->new);
    SORT(splices, compare_places);
    Json *copy = arena_uninitialised(arena, span * sizeof *copy);
    copy_value(copy, root, &splices);
    return copy;
}

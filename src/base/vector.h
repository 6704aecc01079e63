// Growable arrays in an arena. A zeroed vector is empty.
#pragma once

#include <stdlib.h>
#include <string.h>

#include "base/arena.h"

#define VECTOR(Type)                                                                                         \
    struct {                                                                                                 \
        TYPE_OF(Type) * items;                                                                               \
        size_t count, capacity;                                                                              \
    }

typedef VECTOR(const char *) Names;

// Appends a value, which may be a list in braces. Gives its address, which holds until the next PUSH.
#define PUSH(arena, vector, ...)                                                                             \
    vector_push(arena, &(vector).items, &(vector).count, &(vector).capacity,                                 \
                (TYPE_OF(*(vector).items)[1]){__VA_ARGS__}, sizeof(TYPE_OF(*(vector).items)))

// `item` points at each element in turn.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define FOR_EACH(item, vector)                                                                               \
    for (TYPE_OF(*(vector).items) *item = (vector).items;                                                    \
         (item) && (item) < (vector).items + (vector).count; (item)++)
// NOLINTEND(bugprone-macro-parentheses)

#define SORT(vector, compare)                                                                                \
    ((vector).count ? qsort((vector).items, (vector).count, sizeof(TYPE_OF(*(vector).items)), compare)       \
                    : (void)0)

static inline void *vector_push(Arena *arena, void *items_member, size_t *count, size_t *capacity,
                                const void *item, size_t size)
{
    char *items;
    memcpy(&items, items_member, sizeof items);
    if (!items || *count >= *capacity) {
        *capacity = *count ? *count * 2 : 4;
        items = arena_grow(arena, items, *count * size, *capacity * size);
        memcpy(items_member, &items, sizeof items);
    }
    return memcpy(items + (*count)++ * size, item, size);
}

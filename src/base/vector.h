// Growable arrays in an arena. A zeroed vector is empty.
#pragma once

#include <stdlib.h>

#include "base/arena.h"

#define VECTOR(Type)                                                                                         \
    struct {                                                                                                 \
        __typeof__(Type) *items;                                                                             \
        size_t count, capacity;                                                                              \
    }

typedef VECTOR(const char *) Names;

// Appends a value and gives its address, which holds until the next PUSH.
#define PUSH(arena, vector, ...)                                                                             \
    ({                                                                                                       \
        __typeof__(*(vector).items) pushed_ = __VA_ARGS__;                                                   \
        (vector).items = vector_make_room(arena, (vector).items, (vector).count, &(vector).capacity,         \
                                          sizeof(__typeof__(pushed_)));                                      \
        (vector).items[(vector).count] = pushed_;                                                            \
        &(vector).items[(vector).count++];                                                                   \
    })

// `item` points at each element in turn.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define FOR_EACH(item, vector)                                                                               \
    for (__typeof__(*(vector).items) *item = (vector).items;                                                 \
         (item) && (item) < (vector).items + (vector).count; (item)++)
// NOLINTEND(bugprone-macro-parentheses)

#define SORT(vector, compare)                                                                                \
    ((vector).count ? qsort((vector).items, (vector).count, sizeof(__typeof__(*(vector).items)), compare)    \
                    : (void)0)

static inline void *vector_make_room(Arena *arena, void *items, size_t count, size_t *capacity, size_t size)
{
    if (items && count < *capacity)
        return items;
    *capacity = count ? count * 2 : 4;
    return arena_grow(arena, items, count * size, *capacity * size);
}

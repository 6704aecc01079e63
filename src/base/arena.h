// The one owner of memory: everything allocated from an arena is released with it.
// Running out of memory ends the process with status 2, so no allocation returns NULL.
#pragma once

#include <stdarg.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

// A zeroed Arena is empty and ready for use. Use one for each thread.
typedef struct {
    struct ArenaBlock *newest;
    size_t used; // bytes taken from the newest block
} Arena;

void *arena_zeroed(Arena *arena, size_t size) __attribute__((returns_nonnull));
void *arena_uninitialised(Arena *arena, size_t size) __attribute__((returns_nonnull));
// As realloc: the first `old_size` bytes are kept, in place or elsewhere, and the rest is uninitialised.
void *arena_grow(Arena *arena, void *memory, size_t old_size, size_t size) __attribute__((returns_nonnull));
void *arena_copy(Arena *arena, const void *bytes, size_t size) __attribute__((returns_nonnull));
char *arena_strdup(Arena *arena, const char *text) __attribute__((returns_nonnull));
char *arena_strndup(Arena *arena, const char *text, size_t limit) __attribute__((returns_nonnull));
char *arena_printf(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3) __attribute__((returns_nonnull));
char *arena_vprintf(Arena *arena, const char *format, va_list values) PRINTF_LIKE(2, 0);

// Forgets every allocation, but keeps their room for the next ones.
void arena_reset(Arena *arena);
void arena_release(Arena *arena);

#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_zeroed(arena, sizeof(Type) * (count)))
#define ARENA_NEW(arena, Type) ARENA_ARRAY(arena, Type, 1)

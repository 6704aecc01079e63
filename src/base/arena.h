// src/base/ is what any program needs: memory, strings, numbers, files and JSON. It knows nothing of Vulkan.
//
// An arena is the one owner of memory: everything allocated from it is released with it. No allocation
// returns NULL; running out of memory abandons the work that guard_memory began.
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#include "os/compiler.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
// The first unless it is NULL or zero. It is evaluated twice, so it must change nothing.
#define OR_ELSE(value, fallback) ((value) ? (value) : (fallback))

// A zeroed Arena is empty and ready for use. Use one for each thread.
typedef struct {
    struct ArenaBlock *newest;
    size_t used; // bytes taken from the newest block
    struct ArenaCleanup *cleanups;
} Arena;

void *arena_zeroed(Arena *arena, size_t size) NEVER_NULL;
void *arena_uninitialised(Arena *arena, size_t size) NEVER_NULL;
// As realloc: the first `old_size` bytes are kept, in place or elsewhere, and the rest is uninitialised.
void *arena_grow(Arena *arena, void *memory, size_t old_size, size_t size) NEVER_NULL;
void *arena_copy(Arena *arena, const void *bytes, size_t size) NEVER_NULL;
char *arena_strdup(Arena *arena, const char *text) NEVER_NULL;
char *arena_strndup(Arena *arena, const char *text, size_t limit) NEVER_NULL;
char *arena_printf(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3) NEVER_NULL;
char *arena_vprintf(Arena *arena, const char *format, va_list values) PRINTF_LIKE(2, 0);

// Has the next release or reset call `clean_up` first, the newest first. What is not memory, such as an open
// file, then cannot leak either.
void arena_on_release(Arena *arena, void (*clean_up)(void *context), void *context);
// An arena for another thread, or for scratch work. It is released with `parent`, if not before.
Arena *arena_child(Arena *parent) NEVER_NULL;

// Takes a large block now and has the system fill it in, for a caller that has time now and none later.
void arena_reserve(Arena *arena);

// Takes a block of this size. Below 2 MiB, its pages cost nothing until they are touched.
void arena_reserve_untouched(Arena *arena, size_t size);

// Forgets every allocation, but keeps their room for the next ones.
void arena_reset(Arena *arena);
void arena_release(Arena *arena);

#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_zeroed(arena, sizeof(Type) * (count)))
#define ARENA_NEW(arena, Type) ARENA_ARRAY(arena, Type, 1)

// Runs `work`, and returns false at once if this thread runs out of memory in it.
bool guard_memory(void (*work)(void *context), void *context);
// Leaves for the innermost guard_memory. Without one it aborts.
_Noreturn void out_of_memory(void);

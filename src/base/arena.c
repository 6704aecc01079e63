#include "base/arena.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)0)
#endif

enum { SMALLEST_BLOCK = 64 << 10, LARGEST_DOUBLED_BLOCK = 8 << 20, OUT_OF_MEMORY_STATUS = 2 };

struct ArenaBlock {
    struct ArenaBlock *older;
    size_t size;
    alignas(max_align_t) char bytes[];
};

static void add_block(Arena *arena, size_t needed)
{
    size_t size = arena->newest ? arena->newest->size * 2 : SMALLEST_BLOCK;
    if (size > LARGEST_DOUBLED_BLOCK)
        size = LARGEST_DOUBLED_BLOCK;
    if (size < needed)
        size = needed;
    struct ArenaBlock *block = malloc(sizeof *block + size);
    if (!block) {
        fputs("capsdump: out of memory\n", stderr);
        exit(OUT_OF_MEMORY_STATUS);
    }
    block->older = arena->newest;
    block->size = size;
    ASAN_POISON_MEMORY_REGION(block->bytes, size);
    arena->newest = block;
    arena->used = 0;
}

void *arena_uninitialised(Arena *arena, size_t size)
{
    size_t padded = (size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (!arena->newest || padded > arena->newest->size - arena->used)
        add_block(arena, padded);
    char *memory = arena->newest->bytes + arena->used;
    arena->used += padded;
    ASAN_UNPOISON_MEMORY_REGION(memory, size);
    return memory;
}

void *arena_zeroed(Arena *arena, size_t size)
{
    return memset(arena_uninitialised(arena, size), 0, size);
}

void *arena_grow(Arena *arena, void *memory, size_t old_size, size_t size)
{
    void *grown = arena_uninitialised(arena, size);
    return old_size ? memcpy(grown, memory, old_size < size ? old_size : size) : grown;
}

char *arena_strndup(Arena *arena, const char *text, size_t limit)
{
    size_t length = strnlen(text, limit);
    return memcpy(arena_zeroed(arena, length + 1), text, length);
}

char *arena_strdup(Arena *arena, const char *text)
{
    return arena_strndup(arena, text, strlen(text));
}

char *arena_vprintf(Arena *arena, const char *format, va_list values)
{
    va_list again;
    va_copy(again, values);
    size_t size = (size_t)vsnprintf(NULL, 0, format, values) + 1;
    char *text = arena_uninitialised(arena, size);
    vsnprintf(text, size, format, again);
    va_end(again);
    return text;
}

char *arena_printf(Arena *arena, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    char *text = arena_vprintf(arena, format, values);
    va_end(values);
    return text;
}

static void free_blocks(struct ArenaBlock *block)
{
    while (block) {
        struct ArenaBlock *older = block->older;
        free(block);
        block = older;
    }
}

void arena_reset(Arena *arena)
{
    if (!arena->newest)
        return;
    free_blocks(arena->newest->older);
    arena->newest->older = NULL;
    ASAN_POISON_MEMORY_REGION(arena->newest->bytes, arena->used);
    arena->used = 0;
}

void arena_release(Arena *arena)
{
    free_blocks(arena->newest);
    *arena = (Arena){0};
}

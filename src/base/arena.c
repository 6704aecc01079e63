#include "base/arena.h"

#include <setjmp.h>
#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/strings.h"
#include "os/os.h"

// Blocks grow to the size of a huge page, which the system can hand out in one step.
enum { FIRST_BLOCK = 64 << 10, LARGEST_SMALL_BLOCK = 256 << 10, HUGE_PAGE = 2 << 20 };

struct ArenaCleanup {
    void (*run)(void *context);
    void *context;
    struct ArenaCleanup *older;
};

static _Thread_local jmp_buf *innermost_guard;

bool guard_memory(void (*work)(void *context), void *context)
{
    jmp_buf guard, *outer = innermost_guard;
    innermost_guard = &guard;
    if (setjmp(guard)) {
        innermost_guard = outer;
        return false;
    }
    work(context);
    innermost_guard = outer;
    return true;
}

void out_of_memory(void)
{
    if (!innermost_guard)
        abort();
    longjmp(*innermost_guard, 1);
}

struct ArenaBlock {
    struct ArenaBlock *older;
    size_t size; // with this header
    alignas(max_align_t) char bytes[];
};

static size_t round_up(size_t size, size_t unit)
{
    return (size + unit - 1) / unit * unit;
}

static size_t room_in(const struct ArenaBlock *block)
{
    return block->size - sizeof *block;
}

static size_t block_size_for(size_t room)
{
    size_t size = room + sizeof(struct ArenaBlock);
    return round_up(size, size > LARGEST_SMALL_BLOCK ? HUGE_PAGE : FIRST_BLOCK);
}

static void adopt_block(Arena *arena, struct ArenaBlock *block, struct ArenaBlock *older, size_t size)
{
    if (!block)
        out_of_memory();
    *block = (struct ArenaBlock){older, size};
    arena->newest = block;
}

void arena_reserve_untouched(Arena *arena, size_t size)
{
    adopt_block(arena, os_map(size), arena->newest, size);
    ASAN_POISON_MEMORY_REGION(arena->newest->bytes, room_in(arena->newest));
    arena->used = 0;
}

static void add_block(Arena *arena, size_t needed)
{
    size_t usual = !arena->newest                              ? FIRST_BLOCK
                   : arena->newest->size < LARGEST_SMALL_BLOCK ? LARGEST_SMALL_BLOCK
                                                               : HUGE_PAGE;
    arena_reserve_untouched(arena, block_size_for(needed) > usual ? block_size_for(needed) : usual);
}

void *arena_uninitialised(Arena *arena, size_t size)
{
    size_t padded = round_up(size, alignof(max_align_t));
    if (!arena->newest || padded > room_in(arena->newest) - arena->used)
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

// Lets the newest block's only allocation grow by moving its pages, with no copy and no garbage.
static void enlarge_block(Arena *arena, size_t needed)
{
    struct ArenaBlock old = *arena->newest;
    size_t size = block_size_for(needed);
    ASAN_UNPOISON_MEMORY_REGION(arena->newest, old.size);
    adopt_block(arena, os_remap(arena->newest, old.size, size), old.older, size);
}

void *arena_grow(Arena *arena, void *memory, size_t old_size, size_t size)
{
    size_t old_padded = round_up(old_size, alignof(max_align_t));
    bool is_last =
        old_size && old_padded <= arena->used && memory == arena->newest->bytes + arena->used - old_padded;
    if (is_last && old_padded == arena->used && size > room_in(arena->newest))
        enlarge_block(arena, size);
    if (is_last && size <= room_in(arena->newest) - (arena->used - old_padded)) {
        arena->used -= old_padded;
        return arena_uninitialised(arena, size);
    }
    void *grown = arena_uninitialised(arena, size);
    return old_size ? memcpy(grown, memory, old_size < size ? old_size : size) : grown;
}

void *arena_copy(Arena *arena, const void *bytes, size_t size)
{
    return memcpy(arena_uninitialised(arena, size), bytes, size);
}

char *arena_strndup(Arena *arena, const char *text, size_t limit)
{
    size_t length = bounded_length(text, limit);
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
    char short_text[256]; // most fit, and are then formatted only once
    size_t size = (size_t)vsnprintf(short_text, sizeof short_text, format, values) + 1;
    char *text = arena_uninitialised(arena, size);
    if (size <= sizeof short_text)
        memcpy(text, short_text, size);
    else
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
        ASAN_UNPOISON_MEMORY_REGION(block, block->size);
        os_unmap(block, block->size);
        block = older;
    }
}

void arena_reserve(Arena *arena)
{
    if (!arena->newest || room_in(arena->newest) - arena->used < HUGE_PAGE / 2)
        add_block(arena, HUGE_PAGE / 2);
}

void arena_on_release(Arena *arena, void (*clean_up)(void *context), void *context)
{
    struct ArenaCleanup cleanup = {clean_up, context, arena->cleanups};
    arena->cleanups = arena_copy(arena, &cleanup, sizeof cleanup);
}

static void release_child(void *child)
{
    arena_release(child);
}

Arena *arena_child(Arena *parent)
{
    Arena *child = ARENA_NEW(parent, Arena);
    arena_on_release(parent, release_child, child);
    return child;
}

static void run_cleanups(Arena *arena)
{
    for (; arena->cleanups; arena->cleanups = arena->cleanups->older)
        arena->cleanups->run(arena->cleanups->context);
}

void arena_reset(Arena *arena)
{
    run_cleanups(arena);
    if (!arena->newest)
        return;
    // The next round is likely to need as much, and in one block it finds the pages already there.
    if (arena->newest->older) {
        size_t room = 0;
        for (const struct ArenaBlock *block = arena->newest; block; block = block->older)
            room += room_in(block);
        arena_release(arena);
        add_block(arena, room);
    }
    ASAN_POISON_MEMORY_REGION(arena->newest->bytes, arena->used);
    arena->used = 0;
}

void arena_release(Arena *arena)
{
    run_cleanups(arena);
    free_blocks(arena->newest);
    *arena = (Arena){0};
}

#include "fleet/reading/threads.h"

#include <stdatomic.h>

#include "os/os.h"

// Arenas that lay side by side would share a cache line, which each allocation writes to.
static Arena *arena_apart(Arena *parent)
{
    enum { CACHE_LINE = 128 };
    arena_uninitialised(parent, CACHE_LINE);
    return arena_child(parent);
}

Threads threads_new(Arena *arena, Memo *nodes, Progress progress)
{
    size_t count = os_core_count();
    Threads threads = {ARENA_ARRAY(arena, Pool, count), count, progress};
    FOR_EACH (pool, threads)
        *pool = (Pool){nodes, arena_apart(arena), arena_apart(arena)};
    return threads;
}

typedef struct {
    Threads threads;
    const char *activity;
    size_t count;
    ThreadTask task;
    void *context;
    atomic_size_t next_index, next_thread;
    atomic_bool is_out_of_memory;
} Batch;

static void do_tasks(void *argument)
{
    Batch *batch = argument;
    Pool *pool = &batch->threads.items[atomic_fetch_add(&batch->next_thread, 1)];
    for (size_t index;
         !batch->is_out_of_memory && (index = atomic_fetch_add(&batch->next_index, 1)) < batch->count;) {
        if (batch->activity && pool == batch->threads.items)
            tell_progress(batch->threads.progress, batch->activity, index, batch->count);
        arena_reset(pool->scratch);
        batch->task(pool, index, batch->context);
    }
    arena_release(pool->scratch);
}

static void do_guarded_tasks(void *argument)
{
    if (!guard_memory(do_tasks, argument))
        ((Batch *)argument)->is_out_of_memory = true;
}

void threads_run(Threads threads, const char *activity, size_t count, ThreadTask task, void *context)
{
    Batch batch = {threads, activity, count, task, context};
    os_run_threads(threads.count < count ? threads.count : count, do_guarded_tasks, &batch);
    if (activity)
        tell_progress(threads.progress, activity, count, count);
    if (batch.is_out_of_memory)
        out_of_memory();
}

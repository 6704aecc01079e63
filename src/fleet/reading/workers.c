#include "fleet/reading/workers.h"

#include <stdatomic.h>

#include "os/os.h"

Workers workers_new(Arena *arena, Memo *nodes, Progress progress)
{
    size_t count = os_core_count();
    Workers workers = {ARENA_ARRAY(arena, Worker, count), count, progress};
    FOR_EACH (worker, workers)
        *worker = (Worker){{nodes, arena_child(arena), arena_child(arena)}, arena_child(arena)};
    return workers;
}

typedef struct {
    Workers workers;
    const char *activity;
    size_t count;
    Task task;
    void *context;
    atomic_size_t next_index, next_worker;
    atomic_bool is_out_of_memory;
} Batch;

static void do_tasks(void *argument)
{
    Batch *batch = argument;
    Worker *worker = &batch->workers.items[atomic_fetch_add(&batch->next_worker, 1)];
    for (size_t index;
         !batch->is_out_of_memory && (index = atomic_fetch_add(&batch->next_index, 1)) < batch->count;) {
        if (worker == batch->workers.items)
            tell_progress(batch->workers.progress, batch->activity, index, batch->count);
        arena_reset(worker->pool.scratch);
        batch->task(worker, index, batch->context);
    }
    arena_release(worker->pool.scratch);
    arena_release(worker->parsing);
}

static void do_guarded_tasks(void *argument)
{
    if (!guard_memory(do_tasks, argument))
        ((Batch *)argument)->is_out_of_memory = true;
}

void workers_run(Workers workers, const char *activity, size_t count, Task task, void *context)
{
    Batch batch = {workers, activity, count, task, context};
    os_run_threads(workers.count < count ? workers.count : count, do_guarded_tasks, &batch);
    tell_progress(workers.progress, activity, count, count);
    if (batch.is_out_of_memory)
        out_of_memory();
}

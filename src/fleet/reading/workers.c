#include "fleet/reading/workers.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

Workers workers_new(Arena *arena, Memo *nodes, Progress progress)
{
    cpu_set_t cores;
    size_t count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? (size_t)CPU_COUNT(&cores) : 1;
    Workers workers = {ARENA_ARRAY(arena, Worker, count), count, progress};
    FOR_EACH (worker, workers)
        worker->pool = (Pool){nodes, &worker->kept, &worker->scratch};
    return workers;
}

typedef struct {
    Workers workers;
    const char *activity;
    size_t count;
    Task task;
    void *context;
    atomic_size_t next_index, next_worker;
} Job;

static void *work(void *argument)
{
    Job *job = argument;
    Worker *worker = &job->workers.items[atomic_fetch_add(&job->next_worker, 1)];
    for (size_t index; (index = atomic_fetch_add(&job->next_index, 1)) < job->count;) {
        if (worker == job->workers.items && job->workers.progress)
            job->workers.progress(job->activity, index, job->count);
        arena_reset(&worker->scratch);
        job->task(worker, index, job->context);
    }
    arena_release(&worker->scratch);
    arena_release(&worker->parsing);
    return NULL;
}

void workers_run(Workers workers, const char *activity, size_t count, Task task, void *context)
{
    Job job = {workers, activity, count, task, context};
    pthread_t threads[workers.count];
    size_t started = 0;
    // If a thread cannot start, the others do its share.
    while (started + 1 < workers.count && started + 1 < count &&
           pthread_create(&threads[started], NULL, work, &job) == 0)
        started++;
    work(&job);
    while (started)
        pthread_join(threads[--started], NULL);
    if (workers.progress)
        workers.progress(activity, count, count);
}

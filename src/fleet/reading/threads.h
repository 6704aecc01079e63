// Work on all cores.
#pragma once

#include "base/progress.h"
#include "fleet/reading/node.h"

// One for each core that the process may use. They share their nodes.
typedef struct {
    Pool *items;
    size_t count;
    Progress progress;
} Threads;

// `pool` is the calling thread's own.
typedef void (*ThreadTask)(Pool *pool, size_t index, void *context);

// What they keep lasts as long as `arena`.
Threads threads_new(Arena *arena, Memo *nodes, Progress progress);
// Does `task` for each index below `count`, in no fixed order, and resets the scratch arena before each.
// With a NULL `activity` it tells of no progress.
void threads_run(Threads threads, const char *activity, size_t count, ThreadTask task, void *context);

// From 0 up, for what a task keeps for each thread.
static inline size_t thread_number(Threads threads, const Pool *pool)
{
    return (size_t)(pool - threads.items);
}

// Work on all cores.
#pragma once

#include "base/progress.h"
#include "fleet/reading/node.h"

typedef struct {
    Pool pool;
    Arena *parsing;
} Worker;

// One for each core that the process may use. They share their nodes.
typedef struct {
    Worker *items;
    size_t count;
    Progress progress;
} Workers;

typedef void (*Task)(Worker *worker, size_t index, void *context);

// What they keep lasts as long as `arena`.
Workers workers_new(Arena *arena, Memo *nodes, Progress progress);
// Does `task` for each index below `count`, in no fixed order, and resets the scratch arena before each.
void workers_run(Workers workers, const char *activity, size_t count, Task task, void *context);

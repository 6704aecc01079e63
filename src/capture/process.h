// Worker processes. This is the only file of capture's that knows how they are made and ended.
#pragma once

#include <sys/types.h>

#include "worker/protocol.h"

typedef struct {
    pid_t id;           // 0 once it has been collected
    int records;        // the pipe from it; -1 once that has closed
    int chatter;        // holds what it printed
    Progress *progress; // shared with it
} Process;

// False, with errno set, if the system refuses.
bool process_start(Process *process, const Assignment *assignment);
// Waits until one of them has something to say, for at most `seconds`.
void processes_wait(Arena *arena, Process *const *processes, size_t count, double seconds);
// Whatever records are waiting, without blocking.
size_t process_read(Process *process, char *buffer, size_t size);
// How it ended, such as "crashed (SIGSEGV)"; NULL while it runs.
const char *process_ending(Arena *arena, Process *process);
// TERM, then KILL. Gives up on a process that is stuck in the kernel.
void process_stop(Process *process);
// Frees what the process held, without waiting for it, and returns what it printed.
const char *process_close(Arena *arena, Process *process);

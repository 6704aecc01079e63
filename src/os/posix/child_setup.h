// What a parent gives its child, beside the standard streams.
#pragma once

#include <signal.h>
#include <sys/types.h>

#include "os/os.h"

enum { TO_PARENT_DESCRIPTOR = 3, SHARED_DESCRIPTOR, CHILD_DESCRIPTOR_COUNT };

// It fits in 512 bytes, the lowest limit on files' sizes above none at all.
typedef struct {
    _Alignas(max_align_t) char bytes[OS_SHARED_SIZE];
    pid_t parent;
    // The child notes its own end here, because a host's SIGCHLD handler may take its status first.
    volatile sig_atomic_t signal_number, has_exited, exit_status;
} SharedPage;

// What a parent gives its child. The child's input begins with this struct's bytes.
#pragma once

#include "os/windows/win32.h"

typedef struct {
    HANDLE to_parent, shared; // inherited: a pipe, and memory
} ChildHandles;

typedef struct {
    _Alignas(max_align_t) char bytes[OS_SHARED_SIZE];
    volatile LONG has_aborted; // abort() ends a process with a status that exit() could give too
} SharedPage;

/* As much of dladdr as the test driver needs to find its configuration. */
#pragma once

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

typedef struct {
    char dli_fname[MAX_PATH];
} Dl_info;

static inline void dladdr(const void *address, Dl_info *library)
{
    HMODULE module;
    GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                       address, &module);
    GetModuleFileNameA(module, library->dli_fname, MAX_PATH);
}

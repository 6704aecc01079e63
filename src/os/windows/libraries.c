#include "os/windows/win32.h"

#include <psapi.h>
#include <stdio.h>
#include <string.h>

static _Thread_local DWORD last_failure;

static void *noting_failure(void *result)
{
    last_failure = result ? last_failure : GetLastError();
    return result;
}

// Given a path, the libraries that it needs are looked for beside it first.
void *os_open_library(const char *name)
{
    WideText full;
    bool has_path =
        strpbrk(name, os_folder_separators) && GetFullPathNameW(WIDE(name), OS_PATH_SIZE, full.text, NULL);
    void *library = noting_failure(has_path ? LoadLibraryExW(full.text, NULL, LOAD_WITH_ALTERED_SEARCH_PATH)
                                            : LoadLibraryW(WIDE(name)));
    // Windows catches a crash in a library's start-up, and carries on in a process that may be damaged.
    if (!library && (last_failure == ERROR_NOACCESS || last_failure == ERROR_STACK_OVERFLOW))
        RaiseException(last_failure == ERROR_NOACCESS ? EXCEPTION_ACCESS_VIOLATION : EXCEPTION_STACK_OVERFLOW,
                       EXCEPTION_NONCONTINUABLE, 0, NULL);
    return library;
}

void *os_loaded_library(const char *name)
{
    return noting_failure(GetModuleHandleW(WIDE(name)));
}

void *os_library_data(void *library, const char *name)
{
    return noting_failure((void *)GetProcAddress(library, name));
}

OsFunction os_function(void *library, const char *name)
{
    return (OsFunction)os_library_data(library, name);
}

const char *os_library_error(void)
{
    static _Thread_local char message[OS_NAME_SIZE];
    wchar_t wide[OS_NAME_SIZE / 3] = L"";
    FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK,
                   NULL, last_failure, 0, wide, ARRAYSIZE(wide), NULL);
    size_t length = strlen(to_utf8(wide, message, sizeof message));
    while (length && strchr(" .", message[length - 1]))
        length--;
    snprintf(message + length, sizeof message - length, "%serror %lu", length ? "; " : "", last_failure);
    return message;
}

void os_each_library(void (*visit)(void *context, const char *path), void *context)
{
    HMODULE modules[1024];
    DWORD size = 0;
    EnumProcessModules(GetCurrentProcess(), modules, sizeof modules, &size);
    for (size_t i = 1; i < size / sizeof(void *) && i < ARRAYSIZE(modules); i++) {
        WideText wide;
        OsPath path;
        if (GetModuleFileNameW(modules[i], wide.text, OS_PATH_SIZE))
            visit(context, to_utf8(wide.text, path.text, sizeof path.text));
    }
}

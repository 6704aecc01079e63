// What the Windows files share: its API speaks UTF-16 and has error codes of its own.
#pragma once

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include "os/os.h"

typedef struct {
    wchar_t text[OS_PATH_SIZE];
} WideText;

// Each gives its output, which is empty if the text does not fit.
const wchar_t *to_wide(const char *text, WideText *wide);
const char *to_utf8(const wchar_t *text, char *out, size_t size);
// A copy from malloc, or NULL.
char *utf8_copy(const wchar_t *text);
#define WIDE(text) to_wide(text, &(WideText){0})

// As to_wide, in the form that lifts the limit of 260 characters where the path is longer.
const wchar_t *to_wide_path(const char *path, WideText *wide);
#define WIDE_PATH(path) to_wide_path(path, &(WideText){0})

// Gives `succeeded`, after setting errno from GetLastError if it is false.
bool checked(bool succeeded);

// An OsFile above the standard streams is a handle, of which only the low 32 bits count.
HANDLE handle_of(OsFile file);
OsFile file_of(HANDLE handle);

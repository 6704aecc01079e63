// This program: its start, and where its files are.
#include "os/windows/win32.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The C runtime's, which mingw's headers do not declare. It fills __wargv.
int __cdecl _configure_wide_argv(int mode); // NOLINT(bugprone-reserved-identifier,cert-dcl*)
enum { WITHOUT_WILDCARDS = 1 };

const char os_program_suffix[] = ".exe";

void os_start_program(int *argc, char ***argv)
{
    for (OsFile stream = OS_STANDARD_OUTPUT; stream <= OS_STANDARD_ERROR; stream++) {
        DWORD mode;
        if (GetConsoleMode(handle_of(stream), &mode))
            SetConsoleMode(handle_of(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    }
    // main()'s own arguments are in the system's code page, which cannot spell every file's name.
    wchar_t **wide = _configure_wide_argv(WITHOUT_WILDCARDS) == 0 ? __wargv : NULL;
    int count = __argc;
    char **arguments = wide ? calloc((size_t)count + 1, sizeof *arguments) : NULL;
    for (int i = 0; arguments && i < count; i++)
        if (!(arguments[i] = utf8_copy(wide[i])))
            return; // NOLINT(clang-analyzer-unix.Malloc): they would have been kept to the end anyway
    if (arguments)
        *argc = count, *argv = arguments;
}

typedef struct {
    char **items;
    size_t count;
} Paths;

static void add_path(Paths *paths, const char *folder, size_t folder_length, const char *name,
                     const char *rest)
{
    size_t size = folder_length + strlen(name) + strlen(rest) + 1;
    char *path = malloc(size), **items = realloc(paths->items, (paths->count + 1) * sizeof *items);
    paths->items = items ? items : paths->items;
    if (!path || !items) {
        free(path);
        return;
    }
    snprintf(path, size, "%.*s%s%s", (int)folder_length, folder, name, rest);
    paths->items[paths->count++] = path;
}

static int compare_paths(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

// Fills in the first part of the path that has a wildcard, and then the others in each result.
static size_t expand(const char *pattern, void (*take)(void *context, const char *path), void *context)
{
    size_t start = strcspn(pattern, "*?"), end = start + strcspn(pattern + start, os_folder_separators);
    if (!pattern[start]) {
        bool exists = os_can_access(pattern, OS_EXISTS);
        if (exists)
            take(context, pattern);
        return exists;
    }
    while (start && !strchr("/\\:", pattern[start - 1]))
        start--;
    OsPath part;
    snprintf(part.text, sizeof part.text, "%.*s", (int)end, pattern);
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(WIDE_PATH(part.text), &entry);
    if (search == INVALID_HANDLE_VALUE)
        return 0;
    Paths found = {0};
    do
        if (entry.cFileName[0] != L'.')
            add_path(&found, pattern, start, to_utf8(entry.cFileName, part.text, sizeof part.text),
                     pattern + end);
    while (FindNextFileW(search, &entry));
    FindClose(search);

    size_t count = 0;
    if (found.count)
        qsort(found.items, found.count, sizeof *found.items, compare_paths);
    for (size_t i = 0; i < found.count; i++) {
        count += expand(found.items[i], take, context);
        free(found.items[i]);
    }
    free(found.items);
    return count;
}

void os_expand_wildcards(const char *argument, void (*take)(void *context, const char *path), void *context)
{
    if (!strpbrk(argument, "*?") || !expand(argument, take, context))
        take(context, argument);
}

static bool module_path(HMODULE module, OsPath *path)
{
    WideText wide;
    return checked(GetModuleFileNameW(module, wide.text, OS_PATH_SIZE)) &&
           *to_utf8(wide.text, path->text, sizeof path->text);
}

bool os_own_program(OsPath *path)
{
    return module_path(NULL, path);
}

bool os_own_module(OsPath *path)
{
    HMODULE module;
    return checked(GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS |
                                          GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                                      (const void *)os_program_suffix, &module)) &&
           module_path(module, path);
}

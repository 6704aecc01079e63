// Paths, folders and small files, in an arena. Where one of these fails, errno says why.
#pragma once

#include "base/vector.h"

// The path without its folders.
const char *file_name(const char *path);
// NULL if it is no symbolic link.
const char *link_target(Arena *arena, const char *path);
// The absolute path without links, or NULL.
const char *real_path(Arena *arena, const char *path);
// The path as seen from `folder`, if that is not NULL. "-", for standard input, stays.
const char *path_from(Arena *arena, const char *folder, const char *path);
// Sorted by strcmp.
bool list_folder(Arena *arena, const char *path, Names *names);
// The first `limit` bytes at most, with a NUL after them, or NULL.
char *read_small_file(Arena *arena, const char *path, size_t limit);

// Keeps a copy of each name that one of src/os/'s visitors, such as os_each_library, comes to.
typedef struct {
    Arena *arena;
    Names names;
} NameCollector;

void collect_name(void *collector, const char *name);

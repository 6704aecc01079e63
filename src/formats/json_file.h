// The one reader of users' JSON files: reports and requirements alike.
// Every error begins with the file's name, and its line where there is one. Safe with one Arena a thread.
#pragma once

#include "base/json.h"
#include "formats/unpack.h"

enum { MAX_JSON_DEPTH = 64 };

// As unpack_only_file.
bool json_file_read(Arena *arena, const char *path, FileBytes *file, Error *error);
// Accepts a byte-order mark, CRLF, comments and trailing commas. The result does not point into `file`,
// its strings are valid UTF-8, and it is at most MAX_JSON_DEPTH deep, so it is safe to recurse over.
Json *json_file_parse(Arena *arena, FileBytes file, Error *error);
// Of the JSON that the bytes begin with, or their whole size if that cannot be parsed.
size_t json_length(Arena *arena, FileBytes file);
// The line of a key or a string, from 1. `place` is its text in the `root` that json_file_parse gave.
size_t json_file_line(Arena *arena, FileBytes file, Json *root, const char *place);
// For a file that another program reads too, such as a manifest: it is parsed as it lies on disk.
Json *json_file_load(Arena *arena, const char *path, Error *error);

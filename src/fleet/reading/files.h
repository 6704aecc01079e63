// Finding a fleet's files.
#pragma once

#include "base/error.h"
#include "base/vector.h"

typedef struct {
    const char *path;
    const char *place;   // the end of `path` that lies below the folder that was named
    const char *refusal; // why it cannot be read, or NULL
    bool is_named;       // by the caller, and not found in a folder
} FoundFile;

typedef VECTOR(FoundFile) FoundFiles;

// The files among `paths`, and all under the folders among them but hidden ones, once each and sorted.
// Links are followed. Fails if one of `paths` does not exist.
bool find_files(Arena *arena, Names paths, FoundFiles *files, Error *error);

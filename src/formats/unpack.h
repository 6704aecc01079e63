// The files that lie in a file, one at a time and never on disk: the file itself, what gzip, zstd or xz
// holds, the members of a tar or a zip, and each of several reports that follow one another. These may nest.
#pragma once

#include "base/error.h"
#include "formats/splitter.h"

typedef struct {
    const char *path; // "-" is standard input
    const char *bytes;
    size_t size;
} FileBytes;

// What messages call the file at `path`.
const char *file_label(const char *path);

typedef struct Unpacker Unpacker;

typedef struct {
    // Its path is the one given, and then "/node7.json" for a member, or "#3" for the third of several.
    // UTF-16 has become UTF-8, and a byte-order mark is gone.
    FileBytes file;
    const char *refusal; // or else why it cannot be read, with its path
} UnpackedFile;

// `path` may be "-", or that of a member or a folder in an archive. Nothing is opened yet, and the path is
// not copied. Nothing else may use `arena` while a thread is in unpacker_next.
Unpacker *unpacker_of_path(Arena *arena, const char *path);
Unpacker *unpacker_of_bytes(Arena *arena, FileBytes file);

// Puts the next file into `into`, or returns false after the last. There is always a first, if only a
// refusal. Threads may share an Unpacker, each with its own `into`: they take turns here, and parse side by
// side. Folders, symbolic links and hidden members are passed over.
bool unpacker_next(Unpacker *unpacker, Arena *into, UnpackedFile *next);
// False once it is sure that nothing follows, as after a plain file of one report.
bool unpacker_may_have_more(Unpacker *unpacker);
// Releasing or resetting the arena does this too.
void unpacker_close(Unpacker *unpacker);

// The file at `path`, or the one member of the archive there, whole.
bool unpack_only_file(Arena *arena, const char *path, FileBytes *file, Error *error);
// Why a file that is packed in a way that capsdump does not read is refused. NULL for any other.
const char *unread_wrapping(FileBytes file);
// The file on disk that `path` lies in: "all.zip" for "all.zip/node7.json". Most often that is `path` itself.
const char *file_on_disk(Arena *arena, const char *path);

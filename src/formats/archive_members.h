// The members of a tar or a zip, in the order in which they lie in it.
#pragma once

#include "formats/byte_stream.h"

typedef struct ArchiveReader ArchiveReader;

// NULL unless the head of `source` is that of an archive. Closing `source` does not close this.
ArchiveReader *archive_members_open(Arena *arena, ByteStream *source);
// The name of the next member that is a file and not hidden, or NULL after the last. It and `member` hold
// until the next call. Damage to the archive becomes the fault of `source`.
const char *archive_members_next(ArchiveReader *reader, ByteStream *member);
void archive_members_close(ArchiveReader *reader);

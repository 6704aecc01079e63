#include "formats/archive_members.h"

#include <archive.h>
#include <archive_entry.h>
#include <stdio.h>

#include "base/strings.h"

static const struct {
    size_t offset;
    const char *mark;
    int (*support)(struct archive *archive);
} ARCHIVES[] = {
    {0, "PK\x03\x04", archive_read_support_format_zip_streamable},
    {0, "PK\x05\x06", archive_read_support_format_zip_streamable}, // an empty one
    {257, "ustar", archive_read_support_format_tar},
};

struct ArchiveReader {
    struct archive *archive;
    ByteStream *source;
    int status;
    char damage[OS_NAME_SIZE];
    char input[STREAM_BLOCK_SIZE];
};

static la_ssize_t give_input(struct archive *archive MAYBE_UNUSED, void *context, const void **bytes)
{
    ArchiveReader *reader = context;
    *bytes = reader->input;
    return stream_read(reader->source, reader->input, sizeof reader->input);
}

ArchiveReader *archive_members_open(Arena *arena, ByteStream *source)
{
    for (size_t i = 0; i < COUNT_OF(ARCHIVES); i++) {
        if (!stream_head_has(source, ARCHIVES[i].offset, ARCHIVES[i].mark) ||
            !memchr(source->head, 0, source->head_size))
            continue;
        ArchiveReader *reader = ARENA_NEW(arena, ArchiveReader);
        reader->source = source;
        if (!(reader->archive = archive_read_new()))
            out_of_memory();
        ARCHIVES[i].support(reader->archive);
        reader->status = archive_read_open(reader->archive, reader, NULL, give_input, NULL);
        return reader;
    }
    return NULL;
}

static const char *describe_damage(ArchiveReader *reader)
{
    if (reader->source->has_ended && reader->status == ARCHIVE_FATAL)
        return "the file is cut off: it ends before its archive does";
    const char *detail = OR_ELSE(archive_error_string(reader->archive), "it is damaged");
    snprintf(reader->damage, sizeof reader->damage, "cannot be unpacked: %.*s", (int)strcspn(detail, "\n"),
             detail);
    return OR_ELSE(reader->source->fault, reader->damage);
}

static ptrdiff_t read_member(ByteStream *member, char *buffer, size_t size)
{
    ArchiveReader *reader = member->state;
    la_ssize_t count = archive_read_data(reader->archive, buffer, size);
    if (count == ARCHIVE_FATAL)
        reader->status = ARCHIVE_FATAL;
    return count < 0 ? stream_fail(member, describe_damage(reader)) : count;
}

// Without the "./" or "/" that it may begin with. NULL if it or one of its folders is hidden.
static const char *visible_name(struct archive_entry *entry)
{
    const char *name = archive_entry_pathname_utf8(entry);
    name = name ? name : OR_ELSE(archive_entry_pathname(entry), "unnamed");
    while (*name == '/' || starts_with(name, "./") || starts_with(name, "../"))
        name = strchr(name, '/') + 1;
    return *name == '.' || strstr(name, "/.") ? NULL : name;
}

const char *archive_members_next(ArchiveReader *reader, ByteStream *member)
{
    struct archive_entry *entry;
    while (reader->status == ARCHIVE_OK || reader->status == ARCHIVE_WARN) {
        reader->status = archive_read_next_header(reader->archive, &entry);
        const char *name =
            reader->status == ARCHIVE_OK || reader->status == ARCHIVE_WARN ? visible_name(entry) : NULL;
        if (!name || (archive_entry_filetype(entry) != AE_IFREG && !archive_entry_hardlink(entry)))
            continue;
        *member = (ByteStream){read_member, NULL, reader, (uint64_t)archive_entry_size(entry)};
        if (archive_entry_hardlink(entry))
            member->fault = "is a hard link to an earlier member; make the archive with --hard-dereference";
        return name;
    }
    if (reader->status != ARCHIVE_EOF)
        reader->source->fault = describe_damage(reader);
    // The checksum of a compression around the archive comes last.
    while (stream_read(reader->source, reader->input, sizeof reader->input) > 0)
        continue;
    return NULL;
}

void archive_members_close(ArchiveReader *reader)
{
    archive_read_free(reader->archive);
}

#include "formats/unpack.h"

#include "base/strings.h"
#include "formats/archive_members.h"
#include "formats/compression.h"

// A report compressed in a tar.gz in a zip, in UTF-16, takes six.
enum { MAX_WRAPPINGS = 8 };

// A stream, and what is being done with it. Each but the first is unpacked from the one before.
typedef struct {
    ByteStream stream;
    Arena *arena; // for all that hangs on the stream; reset when the next takes its place
    const char *path;
    ArchiveReader *archive;
    Splitter splitter;
    size_t report_count;
    bool is_identified;
} Wrapping;

struct Unpacker {
    Arena *arena;
    FileBytes origin; // without bytes, it is still to be opened
    bool keeps_whole, has_begun, has_given;
    OsLock lock;
    size_t depth;
    Wrapping wrappings[MAX_WRAPPINGS];
};

const char *file_label(const char *path)
{
    return equals(path, "-") ? "standard input" : path;
}

const char *file_on_disk(Arena *arena, const char *path)
{
    OsFileInfo info;
    if (equals(path, "-") || os_file_info(path, &info))
        return path;
    char *outer = arena_strdup(arena, path);
    for (size_t end = strlen(outer); end-- > 1;) {
        if (outer[end] != '/' && outer[end] != '#')
            continue;
        outer[end] = '\0';
        if (os_file_info(outer, &info))
            return info.kind == OS_REGULAR_FILE ? outer : path;
    }
    return path;
}

const char *unread_wrapping(FileBytes file)
{
    static const char *const WRAPPINGS[][2] = {
        {"BZh91AY", "this is compressed with bzip2; give it through `bzip2 -dc FILE |`, or use gzip or zstd"},
        {"7z\274\257", "this is a 7-Zip archive; unpack it first, or use zip or tar"},
    };
    for (size_t i = 0; i < COUNT_OF(WRAPPINGS); i++)
        if (file.size >= strlen(WRAPPINGS[i][0]) &&
            memcmp(file.bytes, WRAPPINGS[i][0], strlen(WRAPPINGS[i][0])) == 0)
            return WRAPPINGS[i][1];
    return NULL;
}

// Whether `inner` is `outer`, or lies in it.
static bool lies_in(const char *inner, const char *outer)
{
    size_t length = strlen(outer);
    return starts_with(inner, outer) && (strchr("/#", inner[length]) || ends_with(outer, "/"));
}

// The arena of the wrapping that will come next, emptied. That of the first is the Unpacker's own, so that a
// plain file costs no mapping.
static Arena *next_arena(Unpacker *unpacker)
{
    Arena **arena = &unpacker->wrappings[unpacker->depth].arena;
    if (*arena)
        arena_reset(*arena);
    else
        *arena = unpacker->depth ? arena_child(unpacker->arena) : unpacker->arena;
    return *arena;
}

static void push(Unpacker *unpacker, Arena *arena, ByteStream stream, const char *path)
{
    unpacker->wrappings[unpacker->depth++] = (Wrapping){stream, arena, path};
}

// Leaves the innermost stream, and those around it up to an archive, which may have more.
static void pop(Unpacker *unpacker)
{
    do {
        Wrapping *wrapping = &unpacker->wrappings[--unpacker->depth];
        if (wrapping->archive)
            archive_members_close(wrapping->archive);
        stream_close(&wrapping->stream);
    } while (unpacker->depth && !unpacker->wrappings[unpacker->depth - 1].archive);
}

static void begin(Unpacker *unpacker)
{
    FileBytes origin = unpacker->origin;
    Arena *arena = next_arena(unpacker);
    ByteStream stream = origin.bytes ? stream_of_memory(arena, origin.bytes, origin.size)
                                     : stream_of_path(arena, origin.path);
    const char *path = stream.fault ? file_on_disk(arena, origin.path) : origin.path;
    push(unpacker, arena, path == origin.path ? stream : stream_of_path(arena, path), path);
    unpacker->has_begun = true;
}

// False unless the stream begins with a byte-order mark of UTF-16, as what PowerShell saves does.
static bool stream_from_utf16(Arena *arena, ByteStream *wide, ByteStream *plain)
{
    bool is_big_endian = stream_head_has(wide, 0, "\xfe\xff");
    if (!is_big_endian && !stream_head_has(wide, 0, "\xff\xfe"))
        return false;
    size_t size = 0;
    const char *bytes = splitter_next(&(Splitter){wide, arena, .keeps_whole = true}, arena, &size);
    char *text = arena_uninitialised(arena, size / 2 * 3);
    ptrdiff_t length = bytes ? os_utf16_to_utf8(bytes, size / 2 * 2, is_big_endian, text) : -1;
    *plain = length >= 0
                 ? stream_of_memory(arena, text, (size_t)length)
                 : (ByteStream){.fault = OR_ELSE(wide->fault, "it is marked as UTF-16, but is not that")};
    return true;
}

static void identify(Unpacker *unpacker, Wrapping *wrapping)
{
    static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";
    ByteStream *stream = &wrapping->stream, inner;
    wrapping->is_identified = true;
    wrapping->splitter = (Splitter){stream, wrapping->arena, unpacker->keeps_whole};
    stream_peek(stream);
    if (unpacker->depth == MAX_WRAPPINGS) {
        stream->fault = "packed into too many archives and compressions";
        return;
    }
    if (stream_decompress(wrapping->arena, stream, &inner) ||
        stream_from_utf16(wrapping->arena, stream, &inner))
        push(unpacker, next_arena(unpacker), inner, wrapping->path);
    else if (stream_head_has(stream, 0, BYTE_ORDER_MARK))
        stream->head_taken = strlen(BYTE_ORDER_MARK);
    else
        wrapping->archive = archive_members_open(wrapping->arena, stream);
}

static UnpackedFile refuse(Arena *into, const char *path, const char *cause)
{
    return (UnpackedFile){{arena_strdup(into, path), "", 0},
                          arena_printf(into, "%s: %s", file_label(path), cause)};
}

// These two give a file without a path if they have none to give yet.
static UnpackedFile enter_member(Unpacker *unpacker, Wrapping *wrapping, Arena *into)
{
    ByteStream member;
    const char *name = archive_members_next(wrapping->archive, &member), *fault = wrapping->stream.fault;
    UnpackedFile damage = !name && fault ? refuse(into, wrapping->path, fault) : (UnpackedFile){0};
    if (!name) {
        pop(unpacker);
        return damage;
    }
    Arena *arena = next_arena(unpacker);
    const char *path = arena_printf(arena, "%s/%s", wrapping->path, name), *wanted = unpacker->origin.path;
    if (lies_in(path, wanted) || lies_in(wanted, path))
        push(unpacker, arena, member, path);
    return damage;
}

static UnpackedFile take_report(Unpacker *unpacker, Wrapping *wrapping, Arena *into)
{
    size_t size, number = ++wrapping->report_count;
    const char *bytes = splitter_next(&wrapping->splitter, into, &size);
    bool is_done = wrapping->splitter.is_done;
    const char *path = is_done && number == 1 ? arena_strdup(into, wrapping->path)
                                              : arena_printf(into, "%s#%zu", wrapping->path, number);
    UnpackedFile next = !bytes                                 ? refuse(into, path, wrapping->stream.fault)
                        : lies_in(path, unpacker->origin.path) ? (UnpackedFile){{path, bytes, size}}
                                                               : (UnpackedFile){0};
    if (is_done)
        pop(unpacker);
    return next;
}

typedef struct {
    Unpacker *unpacker;
    Arena *into;
    UnpackedFile file;
} UnpackingTurn;

static void take_turn(void *context)
{
    UnpackingTurn *turn = context;
    Unpacker *unpacker = turn->unpacker;
    if (!unpacker->has_begun)
        begin(unpacker);
    while (unpacker->depth && !turn->file.file.path) {
        Wrapping *wrapping = &unpacker->wrappings[unpacker->depth - 1];
        if (!wrapping->is_identified)
            identify(unpacker, wrapping);
        else
            turn->file = (wrapping->archive ? enter_member : take_report)(unpacker, wrapping, turn->into);
    }
    if (!turn->file.file.path && !unpacker->has_given)
        turn->file = refuse(turn->into, unpacker->origin.path,
                            unpacker->wrappings[0].path == unpacker->origin.path
                                ? "the archive holds no files, or only hidden ones"
                                : "cannot read: No such member");
    unpacker->has_given = true;
}

static void close_on_release(void *unpacker)
{
    unpacker_close(unpacker);
}

Unpacker *unpacker_of_path(Arena *arena, const char *path)
{
    Unpacker *unpacker = ARENA_NEW(arena, Unpacker);
    unpacker->arena = arena;
    unpacker->origin.path = path;
    arena_on_release(arena, close_on_release, unpacker);
    return unpacker;
}

Unpacker *unpacker_of_bytes(Arena *arena, FileBytes file)
{
    Unpacker *unpacker = unpacker_of_path(arena, file.path);
    unpacker->origin = (FileBytes){file.path, OR_ELSE(file.bytes, ""), file.size};
    return unpacker;
}

bool unpacker_next(Unpacker *unpacker, Arena *into, UnpackedFile *next)
{
    UnpackingTurn turn = {unpacker, into};
    os_lock(&unpacker->lock);
    bool has_memory = guard_memory(take_turn, &turn);
    if (!has_memory)
        unpacker_close(unpacker);
    os_unlock(&unpacker->lock);
    if (!has_memory)
        out_of_memory();
    *next = turn.file;
    return next->file.path;
}

bool unpacker_may_have_more(Unpacker *unpacker)
{
    os_lock(&unpacker->lock);
    bool may_have_more = !unpacker->has_given || unpacker->depth;
    os_unlock(&unpacker->lock);
    return may_have_more;
}

void unpacker_close(Unpacker *unpacker)
{
    unpacker->has_begun = unpacker->has_given = true;
    while (unpacker->depth)
        pop(unpacker);
}

bool unpack_only_file(Arena *arena, const char *path, FileBytes *file, Error *error)
{
    Unpacker *unpacker = unpacker_of_path(arena, path);
    unpacker->keeps_whole = true;
    UnpackedFile first, second = {0};
    unpacker_next(unpacker, arena, &first);
    bool has_second = !first.refusal && unpacker_next(unpacker, arena, &second);
    unpacker_close(unpacker);
    *file = first.file;
    if (first.refusal || second.refusal)
        return fail(error, "%s", OR_ELSE(first.refusal, second.refusal));
    return !has_second ||
           fail(error, "%s: holds several files; name one, such as %s", file_label(path), file->path);
}

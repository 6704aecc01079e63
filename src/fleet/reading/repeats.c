#include "fleet/reading/repeats.h"

#include <stdatomic.h>

#include "base/strings.h"
#include "formats/load.h"
#include "model/report.h"
#include "query/footprint.h"

enum { MOST_KNOWN_BYTES = 64 << 20, HEAD_SIZE = 64 };

#define MARKER "capsdumpCut"

// In the order in which a report has them.
static const struct {
    const char *key, *label;
    unsigned reader;
} CUT_SECTIONS[] = {{"features", "features\":", READS_FEATURES},
                    {"formats", "formats\":", READS_FORMATS},
                    {"queries", "queries\":", READS_QUERIES}};

// A search tree, to which threads add without a lock.
typedef struct KnownText {
    const char *bytes;
    size_t size;
    const Node *node;
    _Atomic(struct KnownText *) branches[2]; // the lower, and the higher
} KnownText;

struct KnownTexts {
    unsigned reads;
    bool makes_nodes;
    atomic_size_t size;
    _Atomic(KnownText *) trees[COUNT_OF(CUT_SECTIONS)];
};

KnownTexts *known_texts_new(Arena *arena, unsigned reads, bool makes_nodes)
{
    KnownTexts *known = ARENA_NEW(arena, KnownTexts);
    known->reads = reads;
    known->makes_nodes = makes_nodes;
    return known;
}

// The text with which `bytes` begin. No object begins with another, so at most one can match. If none does,
// `fresh` is added and returned, which may be NULL.
static const KnownText *find_or_add(_Atomic(KnownText *) *branch, const char *bytes, size_t size,
                                    KnownText *fresh)
{
    for (;;) {
        KnownText *text = atomic_load(branch);
        if (!text && (!fresh || atomic_compare_exchange_strong(branch, &text, fresh)))
            return fresh;
        int order = memcmp(bytes, text->bytes, size < text->size ? size : text->size);
        if (!order && size >= text->size)
            return text;
        branch = &text->branches[order > 0];
    }
}

typedef struct {
    KnownTexts *known;
    Pool *pool;
    const char *end;
    char *copy_end; // of a copy of the file's rest for yyjson to write into, made when it is first needed
} Cutter;

// Of the object at `at`; 0 unless it is plain JSON.
static size_t object_size(Cutter *cutter, const char *at)
{
    Arena *arena = cutter->pool->scratch;
    size_t rest = (size_t)(cutter->end - at);
    if (!cutter->copy_end)
        cutter->copy_end = (char *)memcpy(arena_zeroed(arena, rest + YYJSON_PADDING_SIZE), at, rest) + rest;
    yyjson_alc allocator = json_allocator(arena);
    yyjson_doc *parsed = yyjson_read_opts(cutter->copy_end - rest, rest,
                                          YYJSON_READ_INSITU | YYJSON_READ_STOP_WHEN_DONE, &allocator, NULL);
    return yyjson_doc_get_read_size(parsed);
}

typedef VECTOR(char) Characters;

static void append_bytes(Arena *arena, Characters *out, const char *bytes, size_t size)
{
    if (!out->items || out->count + size > out->capacity) {
        out->capacity = 2 * (out->count + size);
        out->items = arena_grow(arena, out->items, out->count, out->capacity);
    }
    memcpy(out->items + out->count, bytes, size);
    out->count += size;
}

static void append_string(Arena *arena, Characters *out, const char *text)
{
    append_bytes(arena, out, text, strlen(text));
}

// Reads the section as a report of its own, so that it is held to the rules for one. NULL if it breaks them,
// or if there is more to say of it, such as that its numbers were rounded.
static const KnownText *learn(Cutter *cutter, size_t section, const char *at)
{
    KnownTexts *known = cutter->known;
    Pool *pool = cutter->pool;
    size_t size = known->size < MOST_KNOWN_BYTES ? object_size(cutter, at) : 0;
    if (!size || size > MOST_KNOWN_BYTES)
        return NULL;
    const char *key = CUT_SECTIONS[section].key;
    Characters text = {0};
    append_string(pool->scratch, &text,
                  arena_printf(pool->scratch, "{\"schemaVersion\":%d,\"devices\":[{\"index\":0,\"%s\":",
                               REPORT_SCHEMA_VERSION, key));
    append_bytes(pool->scratch, &text, at, size);
    append_string(pool->scratch, &text, "}]}");
    Json *report = report_read(pool->scratch, (FileBytes){"-", text.items, text.count}, (ReadOptions){0},
                               &(ReadFailure){0});
    if (!report || JSON_AT(report, "problems"))
        return NULL;
    KnownText *fresh = ARENA_NEW(pool->kept, KnownText);
    fresh->bytes = arena_copy(pool->kept, at, size);
    fresh->size = size;
    if (known->reads & CUT_SECTIONS[section].reader)
        fresh->node = node_from_json(pool, JSON_AT(yyjson_arr_get_first(JSON_AT(report, "devices")), key));
    known->size += size;
    return find_or_add(&known->trees[section], at, size, fresh);
}

// The section's text, if it is an object that begins at `at` and may be cut.
static const KnownText *recognise(Cutter *cutter, size_t section, const char *at)
{
    KnownTexts *known = cutter->known;
    if (at == cutter->end || *at != '{' ||
        (known->reads & CUT_SECTIONS[section].reader && !known->makes_nodes))
        return NULL;
    const KnownText *text = find_or_add(&known->trees[section], at, (size_t)(cutter->end - at), NULL);
    return text ? text : learn(cutter, section, at);
}

ShortenedFile cut_repeats(KnownTexts *known, Pool *pool, FileBytes file)
{
    ShortenedFile shortened = {file};
    if (!find_in_bytes(file.bytes, file.size < HEAD_SIZE ? file.size : HEAD_SIZE, "\"schemaVersion\""))
        return shortened;
    Cutter cutter = {known, pool, file.bytes + file.size};
    Characters out = {0};
    const char *copied = file.bytes, *at = file.bytes;
    for (size_t section = 0; (at = find_in_bytes(at, (size_t)(cutter.end - at), CUT_SECTIONS[section].label));
         section = (section + 1) % COUNT_OF(CUT_SECTIONS)) {
        at += strlen(CUT_SECTIONS[section].label);
        at += at < cutter.end && *at == ' ';
        const KnownText *text = recognise(&cutter, section, at);
        if (!text)
            continue;
        const char *marker =
            arena_printf(pool->scratch, "{\"" MARKER "\":{\"number\":%zu}}", shortened.cut.count);
        append_bytes(pool->scratch, &out, copied, (size_t)(at - copied));
        append_string(pool->scratch, &out, marker);
        PUSH(pool->scratch, shortened.cut, text->node);
        copied = at += text->size;
    }
    if (shortened.cut.count) {
        append_bytes(pool->scratch, &out, copied, (size_t)(cutter.end - copied));
        shortened.file = (FileBytes){file.path, out.items, out.count};
    }
    return shortened;
}

bool markers_are_in_place(Json *report, ShortenedFile shortened)
{
    size_t count = 0;
    JSON_EACH (device, JSON_AT(report, "devices"))
        for (size_t i = 0; i < COUNT_OF(CUT_SECTIONS); i++) {
            Json *number = JSON_AT(device, CUT_SECTIONS[i].key, MARKER, "number");
            if (number && yyjson_get_uint(number) != count++)
                return false;
        }
    return count == shortened.cut.count;
}

const Node *cut_section(Nodes cut, Json *value)
{
    Json *number = cut.count ? JSON_AT(value, MARKER, "number") : NULL;
    return number && yyjson_get_uint(number) < cut.count ? cut.items[yyjson_get_uint(number)] : NULL;
}

#include "fleet/reading/outline.h"

#include <stdatomic.h>

#include "base/strings.h"
#include "os/os.h"

enum {
    SEEN_BYTES_LIMIT = 96 << 20,
    SMALLEST_SEEN_SECTION = 256, // a smaller one is parsed as fast as it is found
    TREE_COUNT = 1024,
    SIGHTING_COUNT = 1 << 16,
    LARGEST_OUTLINED_FILE = 32 << 20,
    DEEPEST_OUTLINE = 5,
};

// Objects that mix what one card alone has, such as its UUID, with what many share. Sorted by strcmp.
static const char *const OPENED_KEYS[] = {"VkPhysicalDeviceProperties",
                                          "capabilities",
                                          "core11",
                                          "core12",
                                          "core13",
                                          "core14",
                                          "device",
                                          "devices",
                                          "extended",
                                          "properties"};

typedef struct Section {
    const char *text;
    size_t size;
    Digest digest;
    struct Section *branches[2]; // in a search tree: the lower, and the higher
} Section;

struct SeenSections {
    OsLock lock;
    Arena arena;
    size_t size;
    Section *trees[TREE_COUNT];                 // by the hash of the section's key
    _Atomic uint32_t sightings[SIGHTING_COUNT]; // a part of the digest of a recent section
};

SeenSections *seen_sections_new(Arena *arena)
{
    SeenSections *seen = ARENA_NEW(arena, SeenSections);
    return seen;
}

void seen_sections_release(SeenSections *seen)
{
    memset(seen->trees, 0, sizeof seen->trees);
    arena_release(&seen->arena);
    seen->size = 0;
}

// Equal if `text` begins with `section`. No object or array begins with another, so at most one can match.
static int compare_beginning(const void *text, const void *section)
{
    const Section *left = text, *right = section;
    int order = memcmp(left->text, right->text, left->size < right->size ? left->size : right->size);
    return order || left->size >= right->size ? order : -1;
}

static Section **place_of(Section **tree, const Section *section)
{
    for (int order; *tree && (order = compare_beginning(section, *tree));)
        tree = &(*tree)->branches[order > 0];
    return tree;
}

static bool recognise(SeenSections *seen, size_t tree, Section *section)
{
    os_lock_to_read(&seen->lock);
    const Section *found = *place_of(&seen->trees[tree], section);
    if (found)
        *section = (Section){section->text, found->size, found->digest};
    os_unlock_after_reading(&seen->lock);
    return found;
}

// Only when it comes a second time: what one host alone has would crowd out the rest, and hold the lock.
static void remember(SeenSections *seen, size_t tree, Section section)
{
    uint32_t mark = (uint32_t)section.digest.high64;
    if (atomic_exchange(&seen->sightings[section.digest.low64 % SIGHTING_COUNT], mark) != mark)
        return;
    os_lock(&seen->lock);
    if ((seen->size += section.size) > SEEN_BYTES_LIMIT)
        seen_sections_release(seen);
    Section *copy = arena_uninitialised(&seen->arena, sizeof *copy + section.size);
    *copy = (Section){memcpy(copy + 1, section.text, section.size), section.size, section.digest};
    Section **place = place_of(&seen->trees[tree], copy);
    *place = OR_ELSE(*place, copy);
    os_unlock(&seen->lock);
}

typedef struct {
    SeenSections *seen;
    Arena *arena, *parsing;
    const char *at, *end;
    char *copy_end; // of a copy of the file for yyjson, which writes into what it parses
} Reader;

static void skip_space(Reader *reader)
{
    while (reader->at < reader->end &&
           (*reader->at == ' ' || *reader->at == '\n' || *reader->at == '\t' || *reader->at == '\r'))
        reader->at++;
}

static bool is_next(Reader *reader, char mark)
{
    skip_space(reader);
    return reader->at < reader->end && *reader->at == mark;
}

static bool take(Reader *reader, char mark)
{
    return is_next(reader, mark) && reader->at++;
}

// The next value, which lasts until the next call, or NULL. Strings last as long as the copy.
static Json *parse_value(Reader *reader)
{
    size_t rest = (size_t)(reader->end - reader->at);
    arena_reset(reader->parsing);
    yyjson_alc allocator = json_allocator(reader->parsing);
    yyjson_doc *parsed = yyjson_read_opts(reader->copy_end - rest, rest,
                                          YYJSON_READ_INSITU | YYJSON_READ_STOP_WHEN_DONE, &allocator, NULL);
    reader->at += yyjson_doc_get_read_size(parsed);
    return yyjson_doc_get_root(parsed);
}

static bool read_whole(Reader *reader, Part *part, bool is_container)
{
    size_t tree = part->key ? XXH3_64bits(part->key, strlen(part->key)) % TREE_COUNT : 0;
    Section section = {part->text, (size_t)(reader->end - part->text)};
    if (!is_container || !recognise(reader->seen, tree, &section)) {
        if (!parse_value(reader))
            return false;
        section.size = (size_t)(reader->at - part->text);
        section.digest = digest_bytes(EMPTY_DIGEST, section.text, section.size);
        if (is_container && section.size >= SMALLEST_SEEN_SECTION)
            remember(reader->seen, tree, section);
    }
    reader->at = part->text + section.size;
    part->digest = section.digest;
    return true;
}

// NULL also for a key with a NUL in it, which would pass for a shorter one.
static const char *read_key(Reader *reader)
{
    Json *key = is_next(reader, '"') ? parse_value(reader) : NULL;
    const char *text = yyjson_get_str(key);
    return text && strlen(text) == yyjson_get_len(key) && take(reader, ':') ? text : NULL;
}

static bool read_part(Reader *reader, Part *part, int depth);

static bool read_contents(Reader *reader, Part *parent, int depth)
{
    bool is_object = *reader->at++ == '{';
    char closer = is_object ? '}' : ']';
    parent->digest = DIGEST_OF(EMPTY_DIGEST, closer);
    if (take(reader, closer))
        return true;
    Part **place = &parent->first;
    do {
        Part *part = *place = ARENA_NEW(reader->arena, Part);
        place = &part->next;
        part->parent = parent;
        if ((is_object && !(part->key = read_key(reader))) || !read_part(reader, part, depth + 1))
            return false;
        parent->digest = DIGEST_OF(parent->digest, part->digest);
        if (part->key)
            parent->digest = digest_bytes(parent->digest, part->key, strlen(part->key));
    } while (take(reader, ','));
    return take(reader, closer);
}

static bool read_part(Reader *reader, Part *part, int depth)
{
    bool is_container = is_next(reader, '{') || is_next(reader, '[');
    bool is_opened = is_container && depth < DEEPEST_OUTLINE &&
                     (!part->key || bsearch(&part->key, OPENED_KEYS, COUNT_OF(OPENED_KEYS),
                                            sizeof *OPENED_KEYS, compare_names));
    part->text = reader->at;
    bool is_read = is_opened ? read_contents(reader, part, depth) : read_whole(reader, part, is_container);
    part->size = (size_t)(reader->at - part->text);
    return is_read;
}

Part *outline_read(SeenSections *seen, Arena *arena, Arena *parsing, FileBytes file)
{
    if (file.size > LARGEST_OUTLINED_FILE)
        return NULL;
    char *copy = memcpy(arena_uninitialised(arena, file.size + YYJSON_PADDING_SIZE), file.bytes, file.size);
    memset(copy + file.size, 0, YYJSON_PADDING_SIZE);
    Reader reader = {seen, arena, parsing, file.bytes, file.bytes + file.size, copy + file.size};
    Part *root = ARENA_NEW(arena, Part);
    if (!is_next(&reader, '{') || !read_part(&reader, root, 0))
        return NULL;
    skip_space(&reader);
    return reader.at == reader.end ? root : NULL;
}

Part *outline_member(const Part *parent, const char *key)
{
    EACH_PART (part, parent)
        if (equals(part->key, key))
            return part;
    return NULL;
}

bool part_is_container(const Part *part)
{
    return part->text[0] == '{' || part->text[0] == '[';
}

void part_empty(Part *part)
{
    if (part_is_container(part))
        part->replacement = part->text[0] == '{' ? "{}" : "[]";
}

static void write_bytes(FileBytes *out, const char *bytes, size_t size)
{
    if (out->bytes)
        memcpy((char *)out->bytes + out->size, bytes, size);
    out->size += size;
}

// Copies the file from `*copied` up to the last replacement under `parent`. With no room it only measures.
static void write_replacements(FileBytes *out, const Part *parent, const char **copied)
{
    EACH_PART (part, parent)
        if (part->replacement) {
            write_bytes(out, *copied, (size_t)(part->text - *copied));
            write_bytes(out, part->replacement, strlen(part->replacement));
            *copied = part->text + part->size;
        } else {
            write_replacements(out, part, copied);
        }
}

static FileBytes write_text(FileBytes out, const Part *root)
{
    const char *copied = root->text;
    write_replacements(&out, root, &copied);
    write_bytes(&out, copied, (size_t)(root->text + root->size - copied));
    return out;
}

FileBytes outline_text(Arena *arena, const Part *root, const char *path)
{
    size_t size = write_text((FileBytes){0}, root).size;
    return write_text((FileBytes){path, arena_uninitialised(arena, size)}, root);
}

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "audit/diff_parts.h"
#include "base/strings.h"

// An item with any of these is known by them, so that the rest of it can change. Others only come and go.
static const char *const NAMING_KEYS[] = {"input",      "engine", "operation", "drmFormatModifier",
                                          "layeredAPI", "name",   "layerName", "manifest",
                                          "address"};

typedef struct {
    uint64_t identity, contents;
    Json *item;
    Json *format; // one of `input.format`, where a row stands for many formats
} Entry;

typedef VECTOR(Entry) Entries;

// A sum, since the order of keys and of flags means nothing.
static uint64_t hash_of(Json *value, const char *skipped_key)
{
    if (yyjson_is_str(value))
        return XXH3_64bits(yyjson_get_str(value), yyjson_get_len(value));
    double real = yyjson_get_real(value);
    uint64_t hash = XXH3_64bits(&real, sizeof real) + yyjson_get_uint(value) + yyjson_get_bool(value);
    JSON_EACH (item, value)
        hash += hash_of(item, NULL);
    JSON_EACH_KEY (key, member, value)
        if (!equals(key, skipped_key))
            hash += XXH3_64bits_withSeed(key, strlen(key), hash_of(member, NULL));
    return XXH3_64bits_withSeed(&hash, sizeof hash, yyjson_get_type(value));
}

// Of the innermost keys and values alone: a capture nests a video profile where an import does not.
static uint64_t hash_of_leaves(const char *key, Json *value, const char *skipped_key)
{
    if (!yyjson_is_obj(value) && !yyjson_is_obj(yyjson_arr_get_first(value)))
        return equals(key, skipped_key) ? 0 : XXH3_64bits_withSeed(key, strlen(key), hash_of(value, NULL));
    uint64_t hash = 0;
    JSON_EACH (item, value)
        hash += hash_of_leaves(key, item, skipped_key);
    JSON_EACH_KEY (name, member, value)
        hash += hash_of_leaves(name, member, skipped_key);
    return hash;
}

// 0 for an item that has none of the keys.
static uint64_t naming_hash(Json *item, const char *skipped_key)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < COUNT_OF(NAMING_KEYS); i++)
        if (JSON_AT(item, NAMING_KEYS[i]))
            hash += 1 + hash_of_leaves(NAMING_KEYS[i], JSON_AT(item, NAMING_KEYS[i]), skipped_key);
    return hash;
}

static int compare_entries(const void *left, const void *right)
{
    const Entry *first = left, *second = right;
    if (first->identity != second->identity)
        return first->identity > second->identity ? 1 : -1;
    return (first->contents > second->contents) - (first->contents < second->contents);
}

// Sorted, and without repeats.
static Entries entries_of(Arena *arena, Json *list)
{
    Entries entries = {0};
    JSON_EACH (item, list) {
        Json *formats = JSON_AT(item, "input", "format");
        uint64_t contents = hash_of(item, "input");
        uint64_t identity = naming_hash(item, yyjson_is_arr(formats) ? "format" : NULL) ?: contents;
        JSON_EACH (format, formats)
            PUSH(arena, entries, (Entry){identity + hash_of(format, NULL), contents, item, format});
        if (!yyjson_is_arr(formats))
            PUSH(arena, entries, (Entry){identity, contents, item});
    }
    SORT(entries, compare_entries);
    size_t kept = 0;
    FOR_EACH (entry, entries)
        if (!kept || compare_entries(entry, &entries.items[kept - 1]) != 0)
            entries.items[kept++] = *entry;
    entries.count = kept;
    return entries;
}

static void add_words(Arena *arena, Names *words, Json *value, const Entry *entry)
{
    if (!yyjson_is_ctn(value))
        PUSH(arena, *words, yyjson_get_str(value) ?: json_compact(arena, value));
    JSON_EACH (item, value)
        add_words(arena, words, item, entry);
    JSON_EACH_KEY (key, member, value) {
        // A video row's `codec`, `profile` and `use` say these in fewer words.
        bool is_repeat = JSON_STRING(entry->item, "input", "profile") &&
                         (equals(key, "videoCodecOperation") || equals(key, "imageUsage") ||
                          ends_with(key, "ProfileInfoKHR"));
        bool is_format = entry->format && member == JSON_AT(entry->item, "input", "format");
        if (is_format)
            PUSH(arena, *words, yyjson_get_str(entry->format) ?: json_compact(arena, entry->format));
        else if (!is_repeat)
            add_words(arena, words, member, entry);
    }
}

// What stands for the entry's index in a path.
static const char *label_of(Arena *arena, const Entry *entry)
{
    Names words = {0};
    for (size_t i = 0; i < COUNT_OF(NAMING_KEYS); i++)
        if (JSON_AT(entry->item, NAMING_KEYS[i]))
            add_words(arena, &words, JSON_AT(entry->item, NAMING_KEYS[i]), entry);
    return words.count ? join(arena, words, ", ") : NULL;
}

static Reading reading_of(const DeviceView *view, const Entry *entry)
{
    if (!entry)
        return (Reading){PRESENCE_UNSUPPORTED};
    return view_reading(view, JSON_AT(entry->item, "input") ? JSON_AT(entry->item, "output") : entry->item,
                        NULL);
}

static void compare_entry(Differ *differ, const Path *path, Rule rule, const Entry *before,
                          const Entry *after)
{
    if (before && after && before->contents == after->contents)
        return;
    Path labelled = {path, .label = label_of(differ->arena, before ?: after)};
    const Path *place = labelled.label ? &labelled : path;
    Readings sides = {reading_of(differ->before, before), reading_of(differ->after, after)};
    if (before && after)
        compare_values(differ, place, rule, sides);
    else if (are_known(differ, place, sides))
        add_arrival_or_departure(differ, place, sides);
}

void compare_sets(Differ *differ, const Path *path, Rule rule, Readings sides)
{
    Entries befores = entries_of(differ->arena, sides.before.value);
    Entries afters = entries_of(differ->arena, sides.after.value);
    for (size_t i = 0, j = 0; i < befores.count || j < afters.count;) {
        const Entry *before = i < befores.count ? &befores.items[i] : NULL;
        const Entry *after = j < afters.count ? &afters.items[j] : NULL;
        if (before && after && before->identity < after->identity)
            after = NULL;
        else if (before && after && before->identity > after->identity)
            before = NULL;
        compare_entry(differ, path, rule, before, after);
        i += before != NULL;
        j += after != NULL;
    }
}

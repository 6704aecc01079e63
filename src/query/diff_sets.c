#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/strings.h"
#include "query/diff_parts.h"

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
        // An empty answer says what no row does.
        if (yyjson_is_arr(JSON_AT(item, "output")) && !yyjson_arr_size(JSON_AT(item, "output")))
            continue;
        Json *formats = JSON_AT(item, "input", "format");
        uint64_t contents = hash_of(item, "input");
        uint64_t identity = OR_ELSE(naming_hash(item, yyjson_is_arr(formats) ? "format" : NULL), contents);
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

static const char *word_for(Arena *arena, Json *scalar)
{
    return OR_ELSE(yyjson_get_str(scalar), json_compact(arena, scalar));
}

// Two entries with one identity, either of which may be missing.
typedef struct {
    Json *before, *after;
    const char *format; // or NULL
} Partners;

typedef VECTOR(Partners) PartnersList;

// Only those that differ.
static PartnersList find_partners(Arena *arena, Entries befores, Entries afters)
{
    PartnersList found = {0};
    for (size_t i = 0, j = 0; i < befores.count || j < afters.count;) {
        const Entry *before = i < befores.count ? &befores.items[i] : NULL;
        const Entry *after = j < afters.count ? &afters.items[j] : NULL;
        if (before && after && before->identity < after->identity)
            after = NULL;
        else if (before && after && before->identity > after->identity)
            before = NULL;
        i += before != NULL;
        j += after != NULL;
        if (before && after && before->contents == after->contents)
            continue;
        Json *format = before ? before->format : after ? after->format : NULL;
        PUSH(arena, found,
             (Partners){before ? before->item : NULL, after ? after->item : NULL,
                        format ? word_for(arena, format) : NULL});
    }
    return found;
}

// Items lie in their report in the order of their list.
static int compare_partners(const void *left, const void *right)
{
    const Partners *first = left, *second = right;
    if (first->before != second->before)
        return (uintptr_t)first->before > (uintptr_t)second->before ? 1 : -1;
    if (first->after != second->after)
        return (uintptr_t)first->after > (uintptr_t)second->after ? 1 : -1;
    return strcmp(OR_ELSE(first->format, ""), OR_ELSE(second->format, ""));
}

// `formats` stands for the row's own list of them, if it is not NULL.
static void add_words(Arena *arena, Names *words, Json *value, Json *item, const char *formats)
{
    if (!yyjson_is_ctn(value))
        PUSH(arena, *words, word_for(arena, value));
    JSON_EACH (element, value)
        add_words(arena, words, element, item, formats);
    JSON_EACH_KEY (key, member, value) {
        // A video row's `codec`, `profile` and `use` say these in fewer words.
        bool is_repeat = JSON_STRING(item, "input", "profile") &&
                         (equals(key, "videoCodecOperation") || equals(key, "imageUsage") ||
                          ends_with(key, "ProfileInfoKHR"));
        if (formats && member == JSON_AT(item, "input", "format"))
            PUSH(arena, *words, formats);
        else if (!is_repeat)
            add_words(arena, words, member, item, formats);
    }
}

// What stands for the item's index in a path.
static const char *label_of(Arena *arena, Json *item, Names formats)
{
    // A device's own data-graph engine goes without saying.
    if (ends_with(JSON_STRING(item, "engine", "type"), "_DEFAULT_ARM") &&
        JSON_STRING(item, "operation", "name"))
        return JSON_STRING(item, "operation", "name");
    Names words = {0};
    for (size_t i = 0; i < COUNT_OF(NAMING_KEYS); i++)
        if (JSON_AT(item, NAMING_KEYS[i]))
            add_words(arena, &words, JSON_AT(item, NAMING_KEYS[i]), item,
                      formats.count ? join(arena, formats, " ") : NULL);
    return words.count ? join(arena, words, ", ") : NULL;
}

// A row with no answer stands for every row whose input includes its own.
typedef struct {
    const DeviceView *view;
    VECTOR(Json *) unanswered_inputs;
} Side;

static Side side_of(Arena *arena, const DeviceView *view, Json *list)
{
    Side side = {view};
    JSON_EACH (row, list)
        if (yyjson_is_null(JSON_AT(row, "output")))
            PUSH(arena, side.unanswered_inputs, JSON_AT(row, "input"));
    return side;
}

static bool includes(Json *input, Json *part)
{
    JSON_EACH_KEY (key, value, part)
        if (!yyjson_equals(value, JSON_AT(input, key)))
            return false;
    return true;
}

static Reading reading_of(const Side *side, Json *item, Json *partner)
{
    if (item)
        return view_reading(side->view, JSON_AT(item, "input") ? JSON_AT(item, "output") : item, NULL);
    FOR_EACH (unanswered, side->unanswered_inputs)
        if (includes(JSON_AT(partner, "input"), *unanswered))
            return (Reading){PRESENCE_UNKNOWN};
    return (Reading){PRESENCE_UNSUPPORTED};
}

static void compare_items(Differ *differ, const Path *path, Rule rule, Partners items, Readings sides,
                          Names formats)
{
    Path labelled = {path, .label = label_of(differ->arena, OR_ELSE(items.before, items.after), formats)};
    const Path *place = labelled.label ? &labelled : path;
    if (items.before && items.after)
        compare_values(differ, place, rule, sides);
    else if (are_known(differ, place, sides))
        add_arrival_or_departure(differ, place, sides);
}

void compare_sets(Differ *differ, const Path *path, Rule rule, Readings sides)
{
    Arena *arena = differ->arena;
    PartnersList found =
        find_partners(arena, entries_of(arena, sides.before.value), entries_of(arena, sides.after.value));
    SORT(found, compare_partners);
    Side before = side_of(arena, differ->before, sides.before.value);
    Side after = side_of(arena, differ->after, sides.after.value);
    // The formats that moved from one row to another make one change together.
    Names formats = {0};
    FOR_EACH (items, found) {
        if (items->format)
            PUSH(arena, formats, items->format);
        if (items + 1 < found.items + found.count && items[1].before == items->before &&
            items[1].after == items->after)
            continue;
        Readings readings = {reading_of(&before, items->before, items->after),
                             reading_of(&after, items->after, items->before)};
        compare_items(differ, path, rule, *items, readings, formats);
        formats.count = 0;
    }
}

#include "query/row_pairs.h"

#include "base/hash.h"
#include "base/strings.h"

// An item with any of these is known by them, so that the rest of it can change. Others only come and go.
static const char *const NAMING_KEYS[] = {"input",      "engine", "operation", "drmFormatModifier",
                                          "layeredAPI", "name",   "layerName", "manifest",
                                          "address"};

typedef struct {
    uint64_t identity, contents;
    Json *item;
    Json *format; // one of `input.format`, where a row stands for many formats
} HashedRow;

typedef VECTOR(HashedRow) HashedRows;

static int compare_hashes(const void *left, const void *right)
{
    uint64_t first = *(const uint64_t *)left, second = *(const uint64_t *)right;
    return (first > second) - (first < second);
}

static uint64_t hash_of(Json *value)
{
    return json_hash(value, (HashScope){.lists_are_sets = true});
}

// Without the two keys that only name a row, and that two reports may spell differently.
static uint64_t hash_of_contents(Json *item)
{
    uint64_t hash = yyjson_is_obj(item) ? 0 : hash_of(item);
    JSON_EACH_KEY (key, member, item)
        if (!equals(key, "input") && !equals(key, "drmFormatModifier"))
            hash += hash_member(key, hash_of(member));
    return hash;
}

// Of the innermost keys and values alone: a capture nests a video profile where an import does not.
static uint64_t hash_of_leaves(const char *key, Json *value, const char *skipped_key)
{
    if (!yyjson_is_obj(value) && !yyjson_is_obj(yyjson_arr_get_first(value)))
        return equals(key, skipped_key) ? 0 : hash_member(key, hash_of(value));
    uint64_t hash = 0;
    JSON_EACH (item, value)
        hash += hash_of_leaves(key, item, skipped_key);
    JSON_EACH_KEY (name, member, value)
        hash += hash_of_leaves(name, member, skipped_key);
    return hash;
}

// 0 for an item that has none of the keys. `is_rounded`: one report's numbers have passed through a double.
static uint64_t naming_hash(Json *item, const char *skipped_key, bool is_rounded)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < COUNT_OF(NAMING_KEYS); i++) {
        Json *name = JSON_AT(item, NAMING_KEYS[i]);
        double nearest = yyjson_get_num(name);
        if (is_rounded && yyjson_is_num(name))
            hash += 1 + hash_member(NAMING_KEYS[i], hash_bytes(&nearest, sizeof nearest));
        else if (name)
            hash += 1 + hash_of_leaves(NAMING_KEYS[i], name, skipped_key);
    }
    return hash;
}

static int compare_entries(const void *left, const void *right)
{
    const HashedRow *first = left, *second = right;
    if (first->identity != second->identity)
        return first->identity > second->identity ? 1 : -1;
    return (first->contents > second->contents) - (first->contents < second->contents);
}

// Sorted, and without repeats.
static HashedRows entries_of(Arena *arena, Json *list, bool is_rounded)
{
    HashedRows entries = {0};
    JSON_EACH (item, list) {
        // An empty answer says what no row does.
        if (yyjson_is_arr(JSON_AT(item, "output")) && !yyjson_arr_size(JSON_AT(item, "output")))
            continue;
        Json *formats = JSON_AT(item, "input", "format");
        uint64_t contents = hash_of_contents(item);
        uint64_t named = naming_hash(item, yyjson_is_arr(formats) ? "format" : NULL, is_rounded);
        uint64_t identity = OR_ELSE(named, contents);
        JSON_EACH (format, formats)
            PUSH(arena, entries, (HashedRow){identity + hash_of(format), contents, item, format});
        if (!yyjson_is_arr(formats))
            PUSH(arena, entries, (HashedRow){identity, contents, item});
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

// Whether the entry has no partner. Several may share an identity, as rounded modifiers do: then only the
// last is taken for a changed form of another.
static bool is_passed_over(const HashedRow *entry, HashedRows own, const HashedRow *other)
{
    bool has_namesake = entry + 1 < own.items + own.count && entry[1].identity == entry->identity;
    return entry->identity < other->identity ||
           (has_namesake && entry->identity == other->identity && entry->contents < other->contents &&
            entry[1].contents <= other->contents);
}

// Only those that differ.
static PartnersList find_partners(Arena *arena, HashedRows befores, HashedRows afters)
{
    PartnersList found = {0};
    for (size_t i = 0, j = 0; i < befores.count || j < afters.count;) {
        const HashedRow *before = i < befores.count ? &befores.items[i] : NULL;
        const HashedRow *after = j < afters.count ? &afters.items[j] : NULL;
        if (before && after && is_passed_over(before, befores, after))
            after = NULL;
        else if (before && after && is_passed_over(after, afters, before))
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

// A row with no answer stands for every row whose input includes its own. Such inputs come with few sets of
// keys, so one of each set is kept, and the hashes of all.
typedef struct {
    const DeviceView *view;
    VECTOR(Json *) patterns;
    VECTOR(uint64_t) hashes; // sorted
} UnansweredRows;

// Of those of the input's keys that `pattern` has.
static uint64_t hash_under_keys(Json *input, Json *pattern)
{
    uint64_t hash = 0;
    JSON_EACH_KEY (key, value, pattern)
        hash += hash_member(key, hash_of(JSON_AT(input, key)));
    return hash;
}

static bool have_same_keys(Json *first, Json *second)
{
    JSON_EACH_KEY (key, value, first)
        if (!JSON_AT(second, key))
            return false;
    return yyjson_obj_size(first) == yyjson_obj_size(second);
}

static UnansweredRows unanswered_rows(Arena *arena, RowList rows)
{
    enum { MOST_PATTERNS = 256 };
    UnansweredRows found = {rows.view};
    JSON_EACH (row, rows.list) {
        if (!yyjson_is_null(JSON_AT(row, "output")))
            continue;
        Json *input = JSON_AT(row, "input");
        PUSH(arena, found.hashes, hash_under_keys(input, input));
        size_t same = 0;
        while (same < found.patterns.count && !have_same_keys(found.patterns.items[same], input))
            same++;
        if (same == found.patterns.count && same < MOST_PATTERNS)
            PUSH(arena, found.patterns, input);
    }
    SORT(found.hashes, compare_hashes);
    return found;
}

static Reading reading_of(const UnansweredRows *side, Json *item, Json *partner)
{
    if (item)
        return view_reading(side->view, JSON_AT(item, "input") ? JSON_AT(item, "output") : item, NULL);
    FOR_EACH (pattern, side->patterns) {
        uint64_t hash = hash_under_keys(JSON_AT(partner, "input"), *pattern);
        if (bsearch(&hash, side->hashes.items, side->hashes.count, sizeof hash, compare_hashes))
            return (Reading){PRESENCE_UNKNOWN};
    }
    return (Reading){PRESENCE_UNSUPPORTED};
}

RowPairs pair_rows(Arena *arena, RowList before, RowList after)
{
    bool is_rounded = before.view->precision.big_integers || after.view->precision.big_integers;
    PartnersList found = find_partners(arena, entries_of(arena, before.list, is_rounded),
                                       entries_of(arena, after.list, is_rounded));
    SORT(found, compare_partners);
    UnansweredRows befores = unanswered_rows(arena, before), afters = unanswered_rows(arena, after);
    RowPairs pairs = {0};
    // The formats that moved from one row to another make one change together.
    Names formats = {0};
    FOR_EACH (items, found) {
        if (items->format)
            PUSH(arena, formats, items->format);
        if (items + 1 < found.items + found.count && items[1].before == items->before &&
            items[1].after == items->after)
            continue;
        PUSH(arena, pairs,
             {label_of(arena, OR_ELSE(items->before, items->after), formats),
              reading_of(&befores, items->before, items->after),
              reading_of(&afters, items->after, items->before), items->before && items->after});
        formats.count = 0;
    }
    return pairs;
}

ItemList items_not_in(Arena *arena, Json *list, Json *other)
{
    VECTOR(uint64_t) hashes = {0};
    JSON_EACH (item, other)
        PUSH(arena, hashes, hash_of(item));
    SORT(hashes, compare_hashes);
    ItemList missing = {0};
    JSON_EACH (item, list) {
        uint64_t hash = hash_of(item);
        if (!hashes.count || !bsearch(&hash, hashes.items, hashes.count, sizeof hash, compare_hashes))
            PUSH(arena, missing, item);
    }
    return missing;
}

// JSON on yyjson, allocated from an arena. A finished value is a Json; one being built is a Draft.
// As in yyjson, every reader accepts NULL and gives NULL, zero or nothing for it.
#pragma once

#include <stdio.h>
#include <yyjson.h>

#include "base/sink.h"
#include "base/vector.h"

typedef yyjson_val Json;
typedef yyjson_mut_val Draft;
typedef yyjson_mut_doc DraftStore; // what drafts are allocated from

typedef VECTOR(Draft *) DraftList;

// How many values this one is, with all its keys and contents. They lie in one array.
static inline size_t json_span(Json *value)
{
    return (size_t)(unsafe_yyjson_get_next(value) - value);
}

yyjson_alc json_allocator(Arena *arena);
DraftStore *draft_store_new(Arena *arena);
Json *json_from_draft(Arena *arena, Draft *draft);
// Quicker, since its strings are still the draft's.
Json *json_view_of_draft(Arena *arena, Draft *draft);
// Makes it as if it were written and read again: each string is the store's own and valid UTF-8, and no
// number is signed without need.
void draft_settle(DraftStore *drafts, Draft *value);

// A finished value as a part of a draft. Only json_view_of_draft and draft_hash can read such a draft.
typedef struct {
    Json *value;
    uint64_t hash; // what draft_hash is to give
} FrozenPart;

Draft *draft_frozen(DraftStore *drafts, FrozenPart part);

static inline bool is_frozen(const Draft *draft)
{
    return draft && draft->tag == YYJSON_TYPE_NONE;
}

static inline FrozenPart frozen_part(const Draft *frozen)
{
    return *(const FrozenPart *)frozen->uni.ptr;
}

// As json_parse, but the room that the parser only guesses it will need is taken from `scratch`.
Json *json_parse_compactly(Arena *arena, Arena *scratch, const char *text, size_t size);

// Parses strict JSON that capsdump itself wrote; NULL if it is not that.
Json *json_parse(Arena *arena, const char *text, size_t size);
// Indented, in ASCII, and ending with a newline: the form of all JSON output.
void json_write(Sink *out, Json *value);
// On one line, in ASCII.
const char *json_compact(Arena *arena, Json *value);
const char *draft_compact(Arena *arena, Draft *value);

// A string from any bytes, with U+FFFD for those that are not UTF-8. NULL gives null.
Draft *draft_text(DraftStore *drafts, const char *bytes);
// The shortest decimal that reads back as this float; "NaN", "Infinity" or "-Infinity" for those.
Draft *draft_float(DraftStore *drafts, float value);

// Adds or replaces a key, which is not copied, and returns `value`.
Draft *draft_set(DraftStore *drafts, Draft *object, const char *key, Draft *value);
// Appends to an array and returns `value`.
Draft *draft_append(Draft *array, Draft *value);

// Empties an array, and gives its items, which can then be appended anywhere. In yyjson 0.10 an iterator
// skips the item after one that it removed, so filters go through this.
DraftList draft_take_items(Arena *arena, Draft *array);
// Appends the item, unless it is NULL or the array has its equal.
void draft_append_once(Draft *list, Draft *item);
// NULL gives null.
Draft *draft_copy(DraftStore *drafts, Json *value);

Json *json_follow(Json *value, const char *const *keys);
Draft *draft_follow(Draft *value, const char *const *keys);
// The value under a path of keys: JSON_AT(device, "summary", "name").
#define JSON_AT(value, ...) json_follow(value, (const char *const[]){__VA_ARGS__, NULL})
#define DRAFT_AT(value, ...) draft_follow(value, (const char *const[]){__VA_ARGS__, NULL})
#define JSON_STRING(value, ...) yyjson_get_str(JSON_AT(value, __VA_ARGS__))
#define DRAFT_STRING(value, ...) yyjson_mut_get_str(DRAFT_AT(value, __VA_ARGS__))
#define JSON_UINT(value, ...) yyjson_get_uint(JSON_AT(value, __VA_ARGS__))
#define DRAFT_UINT(value, ...) yyjson_mut_get_uint(DRAFT_AT(value, __VA_ARGS__))

// A member, looked for first where the last one was found. The cursor's object may be NULL.
static inline Json *json_member_near(yyjson_obj_iter *cursor, const char *key)
{
    return cursor->obj ? yyjson_obj_iter_get(cursor, key) : NULL;
}

// Whether an array has an equal item, or this string.
bool list_holds(Json *list, Json *item);
bool json_has_string(Json *array, const char *text);
bool draft_has_string(Draft *array, const char *text);

// Loops over arrays and objects. The outer `for`s run once, to declare the variables.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define EACH_ITEM(prefix, item, array)                                                                       \
    for (prefix##_arr_iter item##_at = prefix##_arr_iter_with(array), *item##_once = &item##_at;             \
         item##_once; item##_once = NULL)                                                                    \
        for (prefix##_val * item; (item = prefix##_arr_iter_next(&item##_at));)
#define EACH_PAIR(prefix, key, value, object)                                                                \
    for (prefix##_obj_iter key##_at = prefix##_obj_iter_with(object), *key##_once = &key##_at; key##_once;   \
         key##_once = NULL)                                                                                  \
        for (const char *key MAYBE_UNUSED = NULL; key##_once; key##_once = NULL)                             \
            for (prefix##_val * value; (value = prefix##_obj_iter_next(&key##_at)) &&                        \
                                       (key = prefix##_get_str(value)) &&                                    \
                                       (value = prefix##_obj_iter_get_val(value));)
// NOLINTEND(bugprone-macro-parentheses)
#define JSON_EACH(item, array) EACH_ITEM(yyjson, item, array)
#define DRAFT_EACH(item, array) EACH_ITEM(yyjson_mut, item, array)
#define JSON_EACH_KEY(key, value, object) EACH_PAIR(yyjson, key, value, object)
#define DRAFT_EACH_KEY(key, value, object) EACH_PAIR(yyjson_mut, key, value, object)

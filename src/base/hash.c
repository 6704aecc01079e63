#include "base/hash.h"

// yyjson begins a Draft as it does a Json, so they differ only in the way from one value to the next.
typedef struct {
    Json *(*first)(Json *container);
    Json *(*next)(Json *value);
} Layout;

static Json *first_in_json(Json *container)
{
    return unsafe_yyjson_get_first(container);
}

static Json *next_in_json(Json *value)
{
    return unsafe_yyjson_get_next(value);
}

static Json *next_in_draft(Json *value)
{
    return (Json *)((Draft *)value)->next;
}

// A draft's contents are a ring, which it holds by the last item or the last key.
static Json *first_in_draft(Json *container)
{
    Json *after_last = next_in_draft(container->uni.ptr);
    return yyjson_is_obj(container) ? next_in_draft(after_last) : after_last;
}

static uint64_t hash_value(Json *value, const Layout *layout, HashScope scope)
{
    if (is_frozen((Draft *)value))
        return frozen_part((Draft *)value).hash;
    if (yyjson_is_str(value))
        return hash_bytes(value->uni.str, yyjson_get_len(value));
    if (yyjson_is_real(value))
        return hash_bytes(&value->uni.f64, sizeof value->uni.f64);
    uint64_t hash = yyjson_get_type(value);
    size_t count = yyjson_is_ctn(value) ? yyjson_get_len(value) : 0;
    for (Json *at = count ? layout->first(value) : NULL; count--; at = layout->next(at)) {
        if (yyjson_is_arr(value)) {
            uint64_t item = hash_value(at, layout, scope);
            hash = scope.lists_are_sets ? hash + item : hash_after(hash, item);
            continue;
        }
        const char *key = at->uni.str;
        at = layout->next(at);
        if (!scope.covers || scope.covers(key))
            hash += hash_member(key, hash_value(at, layout, scope));
    }
    return hash_after(hash, yyjson_get_uint(value) + yyjson_get_bool(value));
}

uint64_t json_hash(Json *value, HashScope scope)
{
    static const Layout FLAT = {first_in_json, next_in_json};
    return hash_value(value, &FLAT, scope);
}

uint64_t draft_hash(Draft *value, HashScope scope)
{
    static const Layout LINKED = {first_in_draft, next_in_draft};
    return hash_value((Json *)value, &LINKED, scope);
}

JsonAtom *write_atoms(JsonAtom *atoms, Json *root)
{
    size_t count = json_span(root);
    for (size_t i = 0; i < count; i++) {
        Json *value = &root[i];
        uint64_t contents = unsafe_yyjson_is_str(value)
                                ? hash_bytes(value->uni.str, unsafe_yyjson_get_len(value))
                            : unsafe_yyjson_is_num(value) ? value->uni.u64
                                                          : json_span(value);
        atoms[i] = contents ^ value->tag * XXH_PRIME64_1;
    }
    return atoms + count;
}

const JsonAtom *json_atoms(Arena *arena, Json *root)
{
    JsonAtom *atoms = arena_uninitialised(arena, json_span(root) * sizeof *atoms);
    write_atoms(atoms, root);
    return atoms;
}

#include "fleet/reading/node.h"

#include <stdalign.h>

#include "base/strings.h"

// This file relies on the layout that yyjson documents for finished values: a container is followed by its
// contents, keys and values in turn, and its `ofs` is the size of all that in bytes.

const Node NULL_NODE = {{YYJSON_TYPE_NULL}}, FALSE_NODE = {{YYJSON_TYPE_BOOL}},
           TRUE_NODE = {{YYJSON_TYPE_BOOL | YYJSON_SUBTYPE_TRUE}};

static size_t flat_size(const Node *node)
{
    return yyjson_is_ctn(node_head(node)) ? node->head.uni.ofs : sizeof(Json);
}

enum { RECENT_NODE_COUNT = 1 << 14 };

struct RecentNode {
    uint64_t hash;
    const Node *node;
};

// The shared memo is too large for the processor's cache, and most look-ups are for a few common values.
const Node *pool_find(Pool *pool, Hash128 hash)
{
    if (!pool->recent)
        pool->recent = ARENA_ARRAY(pool->kept, struct RecentNode, RECENT_NODE_COUNT);
    struct RecentNode *recent = &pool->recent[hash.low64 % RECENT_NODE_COUNT];
    const Node *node =
        recent->hash == hash.high64 && recent->node ? recent->node : memo_get(pool->nodes, hash);
    if (node)
        *recent = (struct RecentNode){hash.high64, node};
    return node;
}

// A stand-in is a node's address, as a signed number that is not negative. yyjson parses no text into one,
// and what importers make of that type is at most 32 bits.
#define STAND_IN_MARK (UINT64_C(1) << 62)

Draft *draft_stand_in(DraftStore *drafts, const Node *node)
{
    return yyjson_mut_sint(drafts, (int64_t)(STAND_IN_MARK | (uintptr_t)node / alignof(Node)));
}

static const Node *node_of_stand_in(uint64_t number)
{
    uintptr_t address = (uintptr_t)(number - STAND_IN_MARK) * alignof(Node);
    return (const Node *)address; // NOLINT(performance-no-int-to-ptr)
}

static const Node *share_scalar(Pool *pool, Json head)
{
    if (yyjson_is_sint(&head) && head.uni.i64 >= (int64_t)STAND_IN_MARK)
        return node_of_stand_in(head.uni.u64);
    if (yyjson_is_bool(&head) || yyjson_is_null(&head))
        return yyjson_is_null(&head) ? &NULL_NODE : yyjson_is_true(&head) ? &TRUE_NODE : &FALSE_NODE;
    bool is_text = yyjson_is_str(&head);
    size_t length = is_text ? yyjson_get_len(&head) : 0;
    if (is_text)
        yyjson_set_strn(&head, head.uni.str, length); // forgets how the file escaped it
    Hash128 type = {head.tag, head.tag};
    Hash128 hash = is_text ? hash128_bytes(type, head.uni.str, length) : HASH_OF(type, head.uni.u64);
    const Node *known = pool_find(pool, hash);
    if (known)
        return known;
    Node *node = arena_zeroed(pool->kept, sizeof *node + (is_text ? length + 1 : 0));
    node->head = head;
    if (is_text)
        node->head.uni.str = memcpy(node + 1, head.uni.str, length);
    return memo_put(pool->nodes, pool->kept, hash, node);
}

// An object if it has `keys`, else an array.
static const Node *share_container(Pool *pool, const Node *keys, Nodes items)
{
    size_t size = items.count * sizeof(const Node *);
    Hash128 hash = hash128_bytes((Hash128){(uintptr_t)keys, 0}, items.items, size);
    const Node *known = pool_find(pool, hash);
    if (known)
        return known;
    Node *node = arena_zeroed(pool->kept, sizeof *node + size);
    node->keys = keys;
    node->head.tag = (uint64_t)items.count << YYJSON_TAG_BIT | (keys ? YYJSON_TYPE_OBJ : YYJSON_TYPE_ARR);
    node->head.uni.ofs = sizeof(Json) * (1 + node_count(keys));
    for (size_t i = 0; i < items.count; i++) {
        node->items[i] = items.items[i];
        node->head.uni.ofs += flat_size(items.items[i]);
    }
    return memo_put(pool->nodes, pool->kept, hash, node);
}

const Node *node_array(Pool *pool, Nodes items)
{
    return share_container(pool, NULL, items);
}

const Node *node_object(Pool *pool, Members members)
{
    return share_container(pool, node_array(pool, members.keys), members.values);
}

void members_add(Pool *pool, Members *members, const Node *key, const Node *value)
{
    if (!value)
        return;
    PUSH(pool->scratch, members->keys, key);
    PUSH(pool->scratch, members->values, value);
}

const Node *node_string(Pool *pool, const char *text)
{
    Json head = {YYJSON_TYPE_NULL};
    yyjson_set_str(&head, text);
    return share_scalar(pool, head);
}

const Node *node_uint(Pool *pool, uint64_t number)
{
    Json head = {YYJSON_TYPE_NULL};
    yyjson_set_uint(&head, number);
    return share_scalar(pool, head);
}

static Nodes room_for(Pool *pool, size_t count)
{
    return (Nodes){arena_uninitialised(pool->scratch, count * sizeof(const Node *)), 0, count};
}

Members members_of(Pool *pool, const Node *object)
{
    size_t count = node_key_count(object);
    Members members = {room_for(pool, count + 1), room_for(pool, count + 1)};
    for (size_t i = 0; i < count; i++)
        members_add(pool, &members, object->keys->items[i], object->items[i]);
    return members;
}

void members_set(Pool *pool, Members *members, const char *key, const Node *value)
{
    const Node *name = node_string(pool, key);
    FOR_EACH (known, members->keys)
        if (*known == name) {
            members->values.items[known - members->keys.items] = OR_ELSE(value, node_string(pool, NULL));
            return;
        }
    members_add(pool, members, name, value);
}

const Node *node_with(Pool *pool, const Node *object, const char *key, const Node *value)
{
    Members members = members_of(pool, object);
    members_set(pool, &members, key, value);
    return node_object(pool, members);
}

// Objects that differ in a value still have the same keys, so these too are looked up all at once.
static const Node *share_keys(Pool *pool, Json *object, const JsonAtom *atoms)
{
    size_t count = yyjson_obj_size(object);
    JsonAtom *of_keys = arena_uninitialised(pool->scratch, count * sizeof *of_keys);
    for (size_t i = 0, at = 1; i < count; i++, at += 1 + json_span(&object[at + 1]))
        of_keys[i] = atoms[at];
    Hash128 hash = hash128_bytes((Hash128){2, 2}, of_keys, count * sizeof *of_keys);
    const Node *known = pool_find(pool, hash);
    if (known)
        return known;
    Nodes keys = room_for(pool, count);
    for (size_t at = 1; keys.count < count; at += 1 + json_span(&object[at + 1]))
        keys.items[keys.count++] = share_scalar(pool, object[at]);
    return memo_put(pool->nodes, pool->kept, hash, node_array(pool, keys));
}

// Most containers have come before, and one look-up of all their atoms spares one for each of their parts.
static const Node *share(Pool *pool, Json *value, const JsonAtom *atoms)
{
    if (!yyjson_is_ctn(value))
        return share_scalar(pool, *value);
    Hash128 hash = json_exact_hash((Hash128){1, 1}, value, atoms);
    const Node *known = pool_find(pool, hash);
    if (known)
        return known;
    const Node *keys = yyjson_is_obj(value) ? share_keys(pool, value, atoms) : NULL;
    Nodes items = room_for(pool, yyjson_get_len(value));
    for (size_t at = 1; items.count < items.capacity; at += json_span(&value[at])) {
        at += keys != NULL;
        items.items[items.count++] = share(pool, &value[at], &atoms[at]);
    }
    return memo_put(pool->nodes, pool->kept, hash, share_container(pool, keys, items));
}

const Node *node_from_json(Pool *pool, Json *value)
{
    if (!yyjson_is_ctn(value))
        return value ? share_scalar(pool, *value) : NULL;
    return share(pool, value, json_atoms(pool->scratch, value));
}

const Node *node_from_draft(Pool *pool, Draft *draft)
{
    return node_from_json(pool, json_view_of_draft(pool->scratch, draft));
}

static Json *flatten(Json *out, const Node *node)
{
    *out++ = node->head;
    for (size_t i = 0, count = node_count(node); i < count; i++) {
        if (node->keys)
            *out++ = node->keys->items[i]->head;
        out = flatten(out, node->items[i]);
    }
    return out;
}

Json *node_to_json(Arena *arena, const Node *node)
{
    if (!node)
        return NULL;
    Json *value = arena_uninitialised(arena, flat_size(node));
    flatten(value, node);
    return value;
}

Draft *node_to_draft(DraftStore *drafts, const Node *node)
{
    return draft_copy(drafts, node_to_json(drafts->alc.ctx, node));
}

const Node *node_member(const Node *object, const Node *key, size_t likely_index)
{
    size_t count = node_key_count(object);
    for (size_t step = 0, i = likely_index; step < count; step++, i++) {
        i = i < count ? i : 0;
        if (object->keys->items[i] == key)
            return object->items[i];
    }
    return NULL;
}

const Node *node_follow(const Node *node, const char *const *keys)
{
    if (!*keys)
        return node;
    size_t length = strlen(*keys);
    for (size_t i = 0; i < node_key_count(node); i++)
        if (yyjson_equals_strn(node_head(node->keys->items[i]), *keys, length))
            return node_follow(node->items[i], keys + 1);
    return NULL;
}

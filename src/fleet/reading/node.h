// JSON in which every distinct value is held once, so equal values are equal pointers, and two devices that
// differ in one limit share all the rest. Addresses depend on threads, so nothing may be ordered by them.
// As with Json, every reader accepts NULL.
#pragma once

#include "base/json.h"
#include "base/vector.h"
#include "fleet/reading/memo.h"

typedef struct Node {
    Json head;               // a scalar as it is; of a container, only the type and count may be read
    const struct Node *keys; // for an object, an array of strings
    const struct Node *items[];
} Node;

typedef VECTOR(const Node *) Nodes;

// The same in every pool.
extern const Node NULL_NODE, FALSE_NODE, TRUE_NODE;

// One thread's access to the nodes that all threads share.
typedef struct {
    Memo *nodes;
    Arena *kept;               // owns what this thread adds
    Arena *scratch;            // reset between two pieces of work
    struct RecentNode *recent; // what this thread has found lately; made when it is first needed
} Pool;

const Node *node_from_json(Pool *pool, Json *value);
const Node *node_from_draft(Pool *pool, Draft *draft);
// A small value that those two turn back into the node, wherever in their input it stands.
Draft *draft_stand_in(DraftStore *drafts, const Node *node);
// As memo_get on the pool's `nodes`, and quicker. A caller may put a node there under any hash of its own.
const Node *pool_find(Pool *pool, Hash128 hash);
// A copy in `arena`, whose strings are still the pool's.
Json *node_to_json(Arena *arena, const Node *node);
Draft *node_to_draft(DraftStore *drafts, const Node *node);

// NULL gives null.
const Node *node_string(Pool *pool, const char *text);
const Node *node_uint(Pool *pool, uint64_t number);
const Node *node_array(Pool *pool, Nodes items);

// An object being put together.
typedef struct {
    Nodes keys, values;
} Members;

// A NULL value adds nothing.
void members_add(Pool *pool, Members *members, const Node *key, const Node *value);
// Adds or replaces a member. A NULL value adds nothing, and replaces with null.
void members_set(Pool *pool, Members *members, const char *key, const Node *value);
Members members_of(Pool *pool, const Node *object);
const Node *node_object(Pool *pool, Members members);
// The last three in one.
const Node *node_with(Pool *pool, const Node *object, const char *key, const Node *value);

static inline Json *node_head(const Node *node)
{
    return node ? (Json *)&node->head : NULL;
}

static inline const char *node_text(const Node *node)
{
    return yyjson_get_str(node_head(node));
}

// Of an array's items or an object's members.
static inline size_t node_count(const Node *node)
{
    return yyjson_is_ctn(node_head(node)) ? yyjson_get_len(node_head(node)) : 0;
}

static inline size_t node_key_count(const Node *node)
{
    return node ? node_count(node->keys) : 0;
}

// The member under a key from the same pool. It is looked for first at `likely_index`.
const Node *node_member(const Node *object, const Node *key, size_t likely_index);
const Node *node_follow(const Node *node, const char *const *keys);
#define NODE_AT(node, ...) node_follow(node, (const char *const[]){__VA_ARGS__, NULL})
#define NODE_TEXT(node, ...) node_text(NODE_AT(node, __VA_ARGS__))
#define NODE_UINT(node, ...) yyjson_get_uint(node_head(NODE_AT(node, __VA_ARGS__)))

// `item` points at each of an array's items, or of an object's values, in turn.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define NODE_EACH(item, container)                                                                           \
    for (const Node *item##_all = (container), *const *item = item##_all ? item##_all->items : NULL;         \
         (item) && (item) < item##_all->items + node_count(item##_all); (item)++)
// NOLINTEND(bugprone-macro-parentheses)

#include "fleet/audit/variant.h"

#include "base/strings.h"
#include "model/traits.h"
#include "query/diff.h"
#include "query/footprint.h"

// The sections that hold, at any depth, keys in which equal GPUs differ.
static const char *const MIXED_SECTIONS[] = {"summary", "properties", "memory"};
// Large, and of no bearing on how the rest of a device is read.
static const char *const LARGE_SECTIONS[] = {"formats", "queries", "queueFamilies", "memory"};

// For each of an object's keys, whether it stays.
static const bool *keys_that_stay(Pool *pool, Memo *parts, const Node *keys)
{
    bool *stays = memo_get(parts, KEY_OF(keys, keys));
    if (stays)
        return stays;
    stays = ARENA_ARRAY(pool->kept, bool, node_count(keys));
    for (size_t i = 0; i < node_count(keys); i++)
        stays[i] = key_is_alike_on_equal_gpus(node_text(keys->items[i]));
    return memo_put(parts, pool->kept, KEY_OF(keys, keys), stays);
}

static const Node *strip(Pool *pool, Memo *parts, const Node *node, bool is_deep)
{
    const Node *stripped = node_count(node) ? pool_find(pool, KEY_OF(parts, node)) : node;
    if (stripped)
        return stripped;
    const bool *stays = node->keys ? keys_that_stay(pool, parts, node->keys) : NULL;
    Members members = {0};
    for (size_t i = 0; i < node_count(node); i++) {
        const Node *item = is_deep ? strip(pool, parts, node->items[i], true) : node->items[i];
        if (!stays)
            PUSH(pool->scratch, members.values, item);
        else if (stays[i])
            members_add(pool, &members, node->keys->items[i], item);
    }
    stripped = stays ? node_object(pool, members) : node_array(pool, members.values);
    return memo_put(pool->nodes, pool->kept, KEY_OF(parts, node), stripped);
}

// What was not asked is unknown, so reports with and without --full can be peers.
static const Node *with_not_asked(Pool *pool, Memo *parts, const Node *queries, const Node *not_asked)
{
    const Node *whole = node_count(not_asked) && node_key_count(queries)
                            ? memo_get(parts, KEY_OF(queries, not_asked))
                            : queries;
    if (whole)
        return whole;
    Members members = members_of(pool, queries);
    NODE_EACH (name, not_asked)
        if (node_text(*name) && !NODE_AT(queries, node_text(*name)))
            members_add(pool, &members, *name, node_string(pool, NULL));
    return memo_put(parts, pool->kept, KEY_OF(queries, not_asked), node_object(pool, members));
}

static const Node *strip_device(Pool *pool, Memo *parts, const Node *device)
{
    const bool *stays = keys_that_stay(pool, parts, device->keys);
    Members members = {0};
    for (size_t i = 0; i < node_key_count(device); i++) {
        const Node *key = device->keys->items[i], *section = device->items[i];
        bool is_mixed = names_contain(NAMES_OF(MIXED_SECTIONS), node_text(key));
        bool is_queries = equals(node_text(key), "queries");
        if (is_queries)
            section = with_not_asked(pool, parts, section, NODE_AT(device, "notAsked"));
        if (is_mixed || is_queries)
            section = strip(pool, parts, section, is_mixed);
        members_add(pool, &members, key, stays[i] ? section : NULL);
    }
    return node_object(pool, members);
}

static const Node *only_keys(Pool *pool, const Node *object, Names keys)
{
    Members members = {0};
    FOR_EACH (key, keys)
        members_set(pool, &members, *key, NODE_AT(object, *key));
    return node_object(pool, members);
}

const Node *variant_of(Pool *pool, Memo *parts, const Node *report, const Node *device)
{
    static const char *const SOURCE_KEYS[] = {"format", "version", "loses"};
    static const char *const INSTANCE_KEYS[] = {"apiVersion", "extensions"};
    Members members = {0};
    members_set(pool, &members, "source", only_keys(pool, NODE_AT(report, "source"), NAMES_OF(SOURCE_KEYS)));
    members_set(pool, &members, "instance",
                only_keys(pool, NODE_AT(report, "instance"), NAMES_OF(INSTANCE_KEYS)));
    const Node *stripped = strip_device(pool, parts, device);
    // That list names the devices that were cut off by their indexes.
    if (NODE_AT(report, "source", "loses", "partialExtensions"))
        stripped = node_with(pool, stripped, "index", NODE_AT(device, "index"));
    members_set(pool, &members, "device", stripped);
    return node_object(pool, members);
}

const Node *device_cut_to(Pool *pool, const Node *device, unsigned reads)
{
    static const struct {
        const char *name;
        unsigned bit;
    } SECTIONS[] = {{"features", READS_FEATURES},
                    {"memory", READS_MEMORY},
                    {"queueFamilies", READS_QUEUE_FAMILIES},
                    {"formats", READS_FORMATS},
                    {"queries", READS_QUERIES}};
    Members members = members_of(pool, device);
    for (size_t i = 0; i < COUNT_OF(SECTIONS); i++)
        if (!(reads & SECTIONS[i].bit))
            members_set(pool, &members, SECTIONS[i].name, NULL);
    return node_object(pool, members);
}

const Node *variant_cut_to(Pool *pool, const Node *variant, unsigned reads)
{
    return node_with(pool, variant, "device", device_cut_to(pool, NODE_AT(variant, "device"), reads));
}

DeviceView *variant_view(Arena *arena, const Node *variant)
{
    Json *report = node_to_json(arena, variant);
    return view_device(arena, report, JSON_AT(report, "device"));
}

// Comparing is slow, so it is spared the sections in which it would find nothing.
static const Node *without_shared_sections(Pool *pool, const Node *variant, const Node *other)
{
    const Node *device = NODE_AT(variant, "device");
    for (size_t i = 0; i < COUNT_OF(LARGE_SECTIONS); i++) {
        const char *section = LARGE_SECTIONS[i];
        bool is_shared = NODE_AT(device, section) == NODE_AT(other, "device", section);
        if (is_shared)
            device = node_with(pool, device, section, node_string(pool, NULL));
    }
    return node_with(pool, variant, "device", device);
}

static void draft_changes(DraftStore *drafts, Draft *list, Differences differences)
{
    FOR_EACH (change, differences.changes)
        draft_change(drafts, yyjson_mut_arr_add_obj(drafts, list), change);
}

const Node *variant_changes(Pool *pool, const Node *before, const Node *after, bool with_instance)
{
    Arena *arena = pool->scratch;
    DraftStore *drafts = draft_store_new(arena);
    Draft *changes = yyjson_mut_arr(drafts);
    const DeviceView *old = variant_view(arena, without_shared_sections(pool, before, after));
    const DeviceView *new = variant_view(arena, without_shared_sections(pool, after, before));
    draft_changes(drafts, changes, diff_devices(arena, old, new, false));
    if (with_instance)
        draft_changes(drafts, changes, diff_machines(arena, old->report, new->report, false));
    return node_from_draft(pool, changes);
}

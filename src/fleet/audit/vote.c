#include "fleet/audit/vote.h"

#include "base/strings.h"

enum { MOST_SPLIT_PATHS = 20, MOST_SPLIT_VALUES = 4, MOST_ITEMS_SHOWN = 64 };

typedef struct {
    Pool *pool;
    DraftStore *drafts;
    Draft *split_on;
} VoteCount;

// An object or a long list is too large to show, and stands as "present".
static Draft *draft_choice(DraftStore *drafts, const Node *value)
{
    bool is_large = value && (value->keys || node_count(value) > MOST_ITEMS_SHOWN);
    return !value     ? yyjson_mut_str(drafts, "absent")
           : is_large ? yyjson_mut_str(drafts, "present")
                      : node_to_draft(drafts, value);
}

// Adds {"path", "values": [{"value", "devices"}…]} for the first few values, unless the list is long.
static void note_split(DraftStore *drafts, Draft *split_on, const char *path, WeightedValues voters)
{
    if (yyjson_mut_arr_size(split_on) >= MOST_SPLIT_PATHS)
        return;
    DRAFT_EACH (earlier, split_on)
        if (equals(DRAFT_STRING(earlier, "path"), path))
            return;
    WeightedValue choices[MOST_SPLIT_VALUES];
    size_t count = 0;
    FOR_EACH (voter, voters) {
        size_t at = 0;
        while (at < count && choices[at].value != voter->value)
            at++;
        if (at < count)
            choices[at].weight += voter->weight;
        else if (count < MOST_SPLIT_VALUES)
            choices[count++] = *voter;
    }
    Draft *split = yyjson_mut_arr_add_obj(drafts, split_on);
    yyjson_mut_obj_add_strcpy(drafts, split, "path", path);
    Draft *values = yyjson_mut_obj_add_arr(drafts, split, "values");
    for (size_t i = 0; i < count; i++) {
        Draft *choice = yyjson_mut_arr_add_obj(drafts, values);
        draft_set(drafts, choice, "value", draft_choice(drafts, choices[i].value));
        yyjson_mut_obj_add_uint(drafts, choice, "devices", choices[i].weight);
    }
}

// Containers of one shape can be voted on part by part: all objects, or equally long lists of objects.
static size_t shape_of(const Node *value)
{
    if (value && value->keys)
        return SIZE_MAX;
    return node_count(value) && value->items[0]->keys ? node_count(value) : 0;
}

static size_t identity_of(const Node *value)
{
    return (uintptr_t)value;
}

// A value of the sort that has a clear majority, or NULL. This is Boyer and Moore's vote.
static const WeightedValue *find_majority(WeightedValues voters, size_t (*sort_of)(const Node *value))
{
    const WeightedValue *leader = NULL;
    size_t lead = 0, support = 0, total = 0;
    FOR_EACH (voter, voters) {
        if (leader && sort_of(voter->value) == sort_of(leader->value)) {
            lead += voter->weight;
        } else if (voter->weight > lead) {
            leader = voter;
            lead = voter->weight - lead;
        } else {
            lead -= voter->weight;
        }
    }
    FOR_EACH (voter, voters) {
        total += voter->weight;
        support += leader && sort_of(voter->value) == sort_of(leader->value) ? voter->weight : 0;
    }
    return is_clear_majority(support, total) ? leader : NULL;
}

// Every key that any voter has, in the order in which they first come.
static Nodes all_keys(Arena *arena, WeightedValues voters, size_t expected_count)
{
    Nodes keys = {0};
    Numbering key_lists = numbering_new(arena, voters.count);
    Numbering names = numbering_new(arena, expected_count);
    FOR_EACH (voter, voters) {
        size_t lists_so_far = key_lists.count;
        if (number_of(&key_lists, KEY_OF(voter->value->keys)) < lists_so_far)
            continue;
        NODE_EACH (key, voter->value->keys)
            if (number_of(&names, KEY_OF(*key)) == keys.count)
                PUSH(arena, keys, *key);
    }
    return keys;
}

static const Node *elect(VoteCount *tally, WeightedValues voters, const char *path);

// Only the voters that are shaped like `model` take part.
static const Node *elect_parts(VoteCount *tally, WeightedValues voters, const Node *model, const char *path)
{
    Pool *pool = tally->pool;
    WeightedValues containers = {0};
    FOR_EACH (voter, voters)
        if (shape_of(voter->value) == shape_of(model))
            PUSH(pool->scratch, containers, *voter);
    Nodes keys = model->keys ? all_keys(pool->scratch, containers, node_count(model)) : (Nodes){0};
    Members members = {0};
    WeightedValues parts = {0};
    for (size_t i = 0; i < (model->keys ? keys.count : node_count(model)); i++) {
        const Node *key = keys.count ? keys.items[i] : NULL;
        parts.count = 0;
        FOR_EACH (voter, containers) {
            const Node *part = key ? node_member(voter->value, key, i) : voter->value->items[i];
            if (!yyjson_is_null(node_head(part)))
                PUSH(pool->scratch, parts, (WeightedValue){part, voter->weight});
        }
        const char *inner =
            key ? arena_printf(pool->scratch, "%s%s%s", path, *path ? "." : "", node_text(key))
                : arena_printf(pool->scratch, "%s[%zu]", path, i);
        members_add(pool, &members, key, elect(tally, parts, inner));
    }
    return model->keys ? node_object(pool, members) : node_array(pool, members.values);
}

static const Node *elect(VoteCount *tally, WeightedValues voters, const char *path)
{
    const WeightedValue *winner = find_majority(voters, identity_of);
    if (winner)
        return winner->value;
    winner = find_majority(voters, shape_of);
    if (winner && shape_of(winner->value))
        return elect_parts(tally, voters, winner->value, path);
    if (voters.count)
        note_split(tally->drafts, tally->split_on, path, voters);
    return node_string(tally->pool, NULL);
}

const Node *vote(Pool *pool, WeightedValues voters, DraftStore *drafts, Draft *split_on)
{
    return elect(&(VoteCount){pool, drafts, split_on}, voters, "");
}

const Node *expected_by_vote(Pool *pool, const Node *outcome, const Node *own)
{
    if (outcome == own || yyjson_is_null(node_head(outcome)))
        return own;
    if (!shape_of(outcome))
        return outcome;
    Members members = {0};
    for (size_t i = 0; i < node_count(outcome); i++) {
        const Node *key = outcome->keys ? outcome->keys->items[i] : NULL;
        const Node *part = key ? node_member(own, key, i) : i < node_count(own) ? own->items[i] : NULL;
        members_add(pool, &members, key, expected_by_vote(pool, outcome->items[i], part));
    }
    return outcome->keys ? node_object(pool, members) : node_array(pool, members.values);
}

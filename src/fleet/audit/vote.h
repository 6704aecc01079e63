// What most of a group of devices have, path by path.
#pragma once

#include "fleet/reading/node.h"

// Three in four.
static inline bool is_clear_majority(size_t part, size_t whole)
{
    return part * 4 >= whole * 3;
}

// Whether `count` is so few of `whole`, and so far below the `usual` choice, that it looks like a mistake
// and not like a second kind of machine or a rollout under way.
static inline bool is_few(size_t count, size_t usual, size_t whole)
{
    return count * 3 <= usual && (count <= 2 || count * 10 <= whole);
}

typedef struct {
    const Node *value; // NULL where the path leads nowhere
    size_t weight;
} WeightedValue;

typedef VECTOR(WeightedValue) WeightedValues;

// A value made of each path's majority. Where there is none it holds null, and the path is added to
// `split_on`. A null, which stands for unknown, has no say.
const Node *vote(Pool *pool, WeightedValues voters, DraftStore *drafts, Draft *split_on);
// What a vote expects of one voter: its outcome, with the voter's own values where that is undecided.
const Node *expected_by_vote(Pool *pool, const Node *outcome, const Node *own);

// Remembers one answer for each hash. Threads share a Memo without locks; nothing is ever removed.
#pragma once

#include "base/hash.h"

// Of a variable's own bytes, which must hold no padding.
#define HASH_OF(before, variable) hash128_bytes(before, &(variable), sizeof(TYPE_OF(variable)))
#define EMPTY_HASH ((Hash128){0, 0})
// Of addresses, which for nodes stand for their values.
#define KEY_OF(...)                                                                                          \
    hash128_bytes(EMPTY_HASH, (const void *[]){__VA_ARGS__}, sizeof((const void *[]){__VA_ARGS__}))

typedef struct Memo Memo;

// It can hold more answers than `expected_count`, but look-ups then get slower.
Memo *memo_new(Arena *arena, size_t expected_count);
// NULL if there is none yet.
void *memo_get(Memo *memo, Hash128 hash);
// Gives the answer that stands: this one, unless another thread was first. `arena` must outlive the memo.
void *memo_put(Memo *memo, Arena *arena, Hash128 hash, const void *answer) NEVER_NULL;

// Numbers keys from 0 in the order in which they first come, which is how things are grouped here:
// a number that equals the count of groups so far calls for a new group. For one thread.
typedef struct {
    Arena *arena;
    Memo *numbers;
    size_t count;
} Numbering;

Numbering numbering_new(Arena *arena, size_t expected_count);
size_t number_of(Numbering *numbering, Hash128 key);

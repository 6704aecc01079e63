// Remembers one answer for each digest. Threads share a Memo without locks; nothing is ever removed.
#pragma once

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/arena.h"

// 128 bits, so that different inputs do not meet by chance.
typedef XXH128_hash_t Digest;

static inline Digest digest_bytes(Digest before, const void *bytes, size_t size)
{
    Digest digest = XXH3_128bits_withSeed(bytes, size, before.low64);
    digest.high64 += before.high64;
    return digest;
}

// Of a variable's own bytes, which must hold no padding.
#define DIGEST_OF(before, variable) digest_bytes(before, &(variable), sizeof(TYPE_OF(variable)))
#define EMPTY_DIGEST ((Digest){0, 0})
// Of addresses, which for nodes stand for their values.
#define KEY_OF(...)                                                                                          \
    digest_bytes(EMPTY_DIGEST, (const void *[]){__VA_ARGS__}, sizeof((const void *[]){__VA_ARGS__}))

typedef struct Memo Memo;

// It holds more answers than `expected_count`, but then grows slower.
Memo *memo_new(Arena *arena, size_t expected_count);
// NULL if there is none yet.
void *memo_get(Memo *memo, Digest digest);
// Gives the answer that stands: this one, unless another thread was first. `arena` must outlive the memo.
void *memo_put(Memo *memo, Arena *arena, Digest digest, const void *answer) NEVER_NULL;

// Numbers keys from 0 in the order in which they first come, which is how things are grouped here:
// a number that equals the count of groups so far calls for a new group. For one thread.
typedef struct {
    Arena *arena;
    Memo *numbers;
    size_t count;
} Numbering;

Numbering numbering_new(Arena *arena, size_t expected_count);
size_t number_of(Numbering *numbering, Digest key);

// Hashes of bytes and of JSON, on xxHash. Stored fingerprints are made of these, so they must not change.
#pragma once

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/json.h"

// 128 bits, so that different inputs do not meet by chance.
typedef XXH128_hash_t Hash128;

static inline Hash128 hash128_bytes(Hash128 before, const void *bytes, size_t size)
{
    Hash128 hash = XXH3_128bits_withSeed(bytes, size, before.low64);
    hash.high64 += before.high64;
    return hash;
}

static inline uint64_t hash_bytes(const void *bytes, size_t size)
{
    return XXH3_64bits(bytes, size);
}

// One step of a hash in which order counts.
static inline uint64_t hash_after(uint64_t before, uint64_t value)
{
    return XXH3_64bits_withSeed(&value, sizeof value, before);
}

// Of a key with its value's hash. Add these up for an object, since the order of keys means nothing.
static inline uint64_t hash_member(const char *key, uint64_t value)
{
    return XXH3_64bits_withSeed(key, strlen(key), value);
}

// Zeroed, it covers every key, and the order of items counts.
typedef struct {
    bool (*covers)(const char *key); // at every depth
    bool lists_are_sets;
} HashScope;

// A finished value and its draft have the same hash.
uint64_t json_hash(Json *value, HashScope scope);
uint64_t draft_hash(Draft *value, HashScope scope);

// A value of a finished document in one word: its type and size, mixed with its number or its string's hash.
typedef uint64_t JsonAtom;

// One for each of the values that json_span counts.
const JsonAtom *json_atoms(Arena *arena, Json *root);
// The same into the caller's array. Gives the end of what it wrote.
JsonAtom *write_atoms(JsonAtom *atoms, Json *root);

// Several times quicker than json_hash, for memory alone: the order of keys counts, and so does how a string
// was escaped. `atoms` begin at the value's own.
static inline Hash128 json_exact_hash(Hash128 before, Json *value, const JsonAtom *atoms)
{
    return hash128_bytes(before, atoms, json_span(value) * sizeof *atoms);
}

#include "fleet/reading/memo.h"

#include <stdatomic.h>

typedef struct Entry {
    struct Entry *next;
    void *answer;
    Hash128 hash;
} Entry;

struct Memo {
    size_t mask;
    _Atomic(Entry *) buckets[];
};

Memo *memo_new(Arena *arena, size_t expected_count)
{
    size_t bucket_count = 1;
    while (bucket_count < expected_count)
        bucket_count *= 2;
    Memo *memo = arena_zeroed(arena, sizeof *memo + bucket_count * sizeof *memo->buckets);
    memo->mask = bucket_count - 1;
    return memo;
}

static void *find(const Entry *entry, Hash128 hash)
{
    while (entry && (entry->hash.low64 != hash.low64 || entry->hash.high64 != hash.high64))
        entry = entry->next;
    return entry ? entry->answer : NULL;
}

void *memo_get(Memo *memo, Hash128 hash)
{
    return find(atomic_load(&memo->buckets[hash.low64 & memo->mask]), hash);
}

void *memo_put(Memo *memo, Arena *arena, Hash128 hash, const void *answer)
{
    _Atomic(Entry *) *bucket = &memo->buckets[hash.low64 & memo->mask];
    Entry *entry = ARENA_NEW(arena, Entry);
    *entry = (Entry){atomic_load(bucket), (void *)answer, hash};
    void *earlier;
    while (!(earlier = find(entry->next, hash)))
        if (atomic_compare_exchange_strong(bucket, &entry->next, entry))
            return entry->answer;
    return earlier;
}

Numbering numbering_new(Arena *arena, size_t expected_count)
{
    return (Numbering){arena, memo_new(arena, expected_count), 0};
}

size_t number_of(Numbering *numbering, Hash128 key)
{
    size_t *number = memo_get(numbering->numbers, key);
    if (!number) {
        number = memo_put(numbering->numbers, numbering->arena, key, ARENA_NEW(numbering->arena, size_t));
        *number = numbering->count++;
    }
    return *number;
}

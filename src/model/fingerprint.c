#include "model/fingerprint.h"

#include <inttypes.h>

#include "base/hash.h"
#include "model/traits.h"

// Only two sections mix capabilities with other things, so the rest are spared the look-ups.
static const struct {
    const char *name;
    HashScope scope;
} SECTIONS[] = {
    {"extensions"},
    {"features"},
    {"properties", {key_is_fingerprinted}},
    {"memory", {key_is_fingerprinted}},
    {"queueFamilies"},
    {"formats"},
};

const char *fingerprint_device(Arena *arena, Draft *device)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < COUNT_OF(SECTIONS); i++)
        hash = hash_after(hash, draft_hash(DRAFT_AT(device, SECTIONS[i].name), SECTIONS[i].scope));
    DRAFT_EACH_KEY (query, answer, DRAFT_AT(device, "queries"))
        if (key_is_fingerprinted(query))
            hash += hash_member(query, draft_hash(answer, (HashScope){0}));
    return arena_printf(arena, "%016" PRIx64, hash);
}

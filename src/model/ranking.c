#include "model/ranking.h"

#include <inttypes.h>

#include "base/strings.h"
#include "model/probes.h"

const char *const DEVICE_TYPES[] = {"discrete", "integrated", "virtual", "other", "cpu"};

static const char *type_of(const PlacedDevice *placed)
{
    return OR_ELSE(JSON_STRING(placed->preferred, "summary", "type"), "other");
}

static size_t type_rank(const PlacedDevice *placed)
{
    size_t rank = 0;
    while (rank < COUNT_OF(DEVICE_TYPES) && !equals(DEVICE_TYPES[rank], type_of(placed)))
        rank++;
    return rank;
}

// Without a budget, all of its memory may be free.
static uint64_t room_of(const PlacedDevice *placed)
{
    Json *summary = JSON_AT(placed->preferred, "summary");
    return JSON_UINT(summary, yyjson_is_uint(JSON_AT(summary, "freeBytes")) ? "freeBytes" : "memoryBytes");
}

static int compare_ranks(const void *left, const void *right)
{
    const PlacedDevice *pair[] = {*(const PlacedDevice *const *)left, *(const PlacedDevice *const *)right};
    enum { KEY_COUNT = 5 };
    uint64_t keys[2][KEY_COUNT];
    for (size_t i = 0; i < 2; i++)
        memcpy(keys[i],
               (uint64_t[KEY_COUNT]){
                   type_rank(pair[i]), ~room_of(pair[i]), JSON_UINT(pair[i]->preferred, "index"),
                   pair[i]->device != pair[i]->preferred, JSON_UINT(pair[i]->device, "index")},
               sizeof keys[i]);
    for (size_t key = 0; key < KEY_COUNT; key++)
        if (keys[0][key] != keys[1][key])
            return keys[0][key] < keys[1][key] ? -1 : 1;
    return 0;
}

RankedDevices rank_devices(Arena *arena, const GpuInventory *inventory)
{
    RankedDevices ranked = {0};
    FOR_EACH (placed, inventory->devices)
        PUSH(arena, ranked, placed);
    SORT(ranked, compare_ranks);
    return ranked;
}

const char *why_unusable(Arena *arena, const PlacedDevice *placed)
{
    if (placed->hidden_by)
        return arena_printf(arena, "it is hidden from programs by %s", placed->hidden_by);
    JSON_EACH_KEY (name, probe, JSON_AT(placed->device, "probes"))
        if (probe_status_named(JSON_STRING(probe, "status")) == PROBE_FAILED)
            return arena_printf(arena, "its %s probe failed", name);
    return NULL;
}

const char *why_ranked_after(Arena *arena, const PlacedDevice *loser, const PlacedDevice *winner)
{
    uint64_t index = JSON_UINT(winner->device, "index");
    if (loser->preferred == winner->preferred)
        return arena_printf(arena, "it is the same GPU as device %" PRIu64 ", under another driver", index);
    if (type_rank(loser) != type_rank(winner))
        return arena_printf(arena, "it is %s, and device %" PRIu64 " is %s",
                            loser->is_software ? "a software renderer" : type_of(loser), index,
                            type_of(winner));
    return arena_printf(arena,
                        room_of(loser) < room_of(winner) ? "it has less free memory than device %" PRIu64
                                                         : "it is no better than device %" PRIu64
                                                           ", which comes first",
                        index);
}

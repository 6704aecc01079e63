#include "fleet/survey/segments.h"

#include "fleet/survey/values.h"

Segment whole_population(const Population *population)
{
    return (Segment){BY_NOTHING, NULL, population->counted, population->history};
}

static const Node *key_of(const SurveyedDevice *device, Dimension dimension)
{
    return dimension == BY_PLATFORM ? device->platform
           : dimension == BY_VENDOR ? device->vendor
                                    : device->group;
}

// The place of the device's key among `keys`, or their count.
static size_t find_key(ValueCounts keys, const Node *key)
{
    size_t low = 0, high = keys.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        int order = compare_nodes(key, keys.items[middle].value);
        if (!order)
            return middle;
        *(order < 0 ? &high : &low) = middle + (order > 0);
    }
    return keys.count;
}

void add_segments(const Population *population, Dimension dimension, size_t most, Segments *segments)
{
    Arena *arena = population->arena;
    ValueCounts keys = {0}, ranked = {0};
    FOR_EACH (device, population->counted)
        PUSH(arena, keys, (ValueCount){key_of(*device, dimension), 1});
    keys = merge_counts(keys);
    FOR_EACH (key, keys)
        PUSH(arena, ranked, *key);
    sort_by_count(ranked);
    size_t *segment_of_key = ARENA_ARRAY(arena, size_t, keys.count);
    for (size_t rank = 0; rank < ranked.count; rank++) {
        bool is_rest = ranked.count > most && rank + 1 >= most;
        if (rank < most)
            PUSH(arena, *segments, (Segment){dimension, is_rest ? NULL : ranked.items[rank].value});
        segment_of_key[find_key(keys, ranked.items[rank].value)] = segments->count - 1;
    }
    FOR_EACH (device, population->history) {
        size_t key = find_key(keys, key_of(*device, dimension));
        if (key == keys.count)
            continue; // only an older report has that value
        Segment *segment = &segments->items[segment_of_key[key]];
        PUSH(arena, segment->history, *device);
        if ((*device)->is_counted)
            PUSH(arena, segment->devices, *device);
    }
}

#include "fleet/survey/weakest.h"

#include "base/numbers.h"
#include "fleet/survey/values.h"

enum { WORD_BITS = 64, ROUND_COUNT = 128 };

// What it is worth to be able to ask for one more thing. A limit's or a format's is shared among its steps.
static const double WORTH[] = {[TOPIC_CONDITION] = 20,
                               [TOPIC_EXTENSION] = 1,
                               [TOPIC_FEATURE] = 1,
                               [TOPIC_FORMAT] = 0.5,
                               [TOPIC_LIMIT] = 1};

// Something that the profile could ask for, if the devices that are not sure to have it were given up.
typedef struct {
    double worth;
    uint64_t *lacking; // a bit for each counted device
} Prospect;

typedef struct {
    const Population *population;
    Arena *arena, *scratch;
    size_t word_count, allowance;
    VECTOR(Prospect) prospects;
} Prospects;

static bool holds(const Node *list, const Node *wanted)
{
    NODE_EACH (item, list)
        if (*item == wanted)
            return true;
    return false;
}

// What a profile could ask of one topic.
typedef struct {
    const Node *wanted; // a flag, or the worst value that will do; NULL if any will
    const char *use;    // which of a format's lists has that flag
    bool is_flag;
} Threshold;

static bool reaches(const Topic *topic, const Node *answer, Threshold threshold)
{
    if (answer_presence(answer) != PRESENCE_PRESENT || !threshold.wanted)
        return answer_presence(answer) == PRESENCE_PRESENT;
    if (threshold.is_flag)
        return holds(threshold.use ? NODE_AT(answer, threshold.use) : answer, threshold.wanted);
    int order = compare_nodes(answer, threshold.wanted);
    return topic->rule.limit & LIMIT_MIN ? order <= 0 : order >= 0;
}

static void consider(Prospects *all, const Topic *topic, Threshold threshold, size_t holder_count,
                     double worth)
{
    SurveyedDevices devices = all->population->counted;
    if (holder_count == devices.count || devices.count - holder_count > all->allowance)
        return;
    Prospect prospect = {worth, ARENA_ARRAY(all->arena, uint64_t, all->word_count)};
    const Node *previous = NULL;
    bool lacks = false;
    for (size_t i = 0; i < devices.count; i++) {
        const Node *answer = device_answer(all->population, devices.items[i], topic);
        lacks = answer == previous ? lacks : !reaches(topic, answer, threshold);
        previous = answer;
        prospect.lacking[i / WORD_BITS] |= (uint64_t)lacks << i % WORD_BITS;
    }
    PUSH(all->arena, all->prospects, prospect);
}

static void consider_flags(Prospects *all, const Topic *topic, ValueCounts values, const char *use)
{
    ValueCounts flags = count_items(all->scratch, values, use);
    FOR_EACH (flag, flags)
        consider(all, topic, (Threshold){flag->value, use, true}, flag->count,
                 WORTH[topic->kind] / (double)flags.count);
}

static void consider_levels(Prospects *all, const Topic *topic, ValueCounts values)
{
    size_t holder_count = 0;
    for (size_t i = 0; i < values.count; i++) {
        const ValueCount *level = &values.items[topic->rule.limit & LIMIT_MIN ? i : values.count - 1 - i];
        holder_count += level->count;
        consider(all, topic, (Threshold){level->value}, holder_count,
                 WORTH[topic->kind] / (double)values.count);
    }
}

static void consider_topic(Prospects *all, const Topic *topic)
{
    arena_reset(all->scratch);
    Distribution spread = distribution_of(all->scratch, all->population, topic, all->population->counted);
    if (topic->kind == TOPIC_LIMIT && !rule_has_direction(topic->rule))
        return;
    if (topic->kind == TOPIC_FORMAT)
        consider_flags(all, topic, spread.values, "optimalTilingFeatures");
    if (are_sets(topic->rule, spread.values))
        consider_flags(all, topic, spread.values, NULL);
    else if (topic_is_ordered(topic, spread.values))
        consider_levels(all, topic, spread.values);
    else
        consider(all, topic, (Threshold){0}, spread.counts[PRESENCE_PRESENT], WORTH[topic->kind]);
}

typedef struct {
    double score;
    size_t device;
} Weakness;

static int compare_weaknesses(const void *left, const void *right)
{
    const Weakness *first = left, *second = right;
    if (first->score != second->score)
        return first->score > second->score ? -1 : 1;
    return first->device < second->device ? -1 : 1;
}

// Each prospect that is still within reach shares its worth among the kept devices that stand in its way.
static Weakness *rank_devices(const Prospects *all, const uint64_t *kept, size_t allowance)
{
    size_t count = all->population->counted.count;
    Weakness *ranking = ARENA_ARRAY(all->scratch, Weakness, count);
    for (size_t i = 0; i < count; i++)
        ranking[i].device = i;
    FOR_EACH (prospect, all->prospects) {
        size_t in_the_way = 0;
        for (size_t word = 0; word < all->word_count && in_the_way <= allowance; word++)
            in_the_way += count_bits(prospect->lacking[word] & kept[word]);
        for (size_t word = 0; in_the_way && in_the_way <= allowance && word < all->word_count; word++) {
            size_t device = word * WORD_BITS;
            for (uint64_t bits = prospect->lacking[word] & kept[word]; bits; bits >>= 1, device++)
                ranking[device].score += bits & 1 ? prospect->worth / (double)in_the_way : 0;
        }
    }
    qsort(ranking, count, sizeof *ranking, compare_weaknesses);
    return ranking;
}

SurveyedDevices drop_weakest(const Population *population, size_t allowance)
{
    size_t count = population->counted.count;
    Prospects all = {population, arena_child(population->arena), arena_child(population->arena),
                     (count + WORD_BITS - 1) / WORD_BITS, allowance};
    FOR_EACH (topic, population->topics)
        consider_topic(&all, topic);
    uint64_t *kept =
        memset(ARENA_ARRAY(all.arena, uint64_t, all.word_count), 0xff, all.word_count * sizeof *kept);
    size_t per_round = allowance / ROUND_COUNT + 1;
    for (size_t dropped = per_round; allowance && dropped;) {
        arena_reset(all.scratch);
        const Weakness *ranking = rank_devices(&all, kept, allowance);
        for (dropped = 0; dropped < per_round && allowance && ranking[dropped].score > 0;
             dropped++, allowance--)
            kept[ranking[dropped].device / WORD_BITS] &=
                ~(UINT64_C(1) << ranking[dropped].device % WORD_BITS);
    }
    SurveyedDevices devices = {0};
    for (size_t i = 0; i < count; i++)
        if (kept[i / WORD_BITS] >> i % WORD_BITS & 1)
            PUSH(population->arena, devices, population->counted.items[i]);
    arena_release(all.arena);
    arena_release(all.scratch);
    return devices;
}

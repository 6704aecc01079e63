// How the answers to one topic are spread over some devices.
#pragma once

#include "fleet/survey/population.h"

typedef struct {
    const Node *value;
    size_t count;
} ValueCount;

typedef VECTOR(ValueCount) ValueCounts;

typedef struct {
    size_t counts[PRESENCE_PRESENT + 1];
    ValueCounts values; // of those that have it, in rising order
} Distribution;

// An order of all values that does not depend on their addresses. Numbers, versions and enumerants rise.
int compare_nodes(const Node *first, const Node *second);
// Sorts them, and adds up those of equal values.
ValueCounts merge_counts(ValueCounts counts);
// The most common first, and equally common ones in rising order.
void sort_by_count(ValueCounts counts);

Distribution distribution_of(Arena *arena, const Population *population, const Topic *topic,
                             SurveyedDevices devices);

// Whether the values are lists in which order means nothing, such as flags.
bool are_sets(Rule rule, ValueCounts values);
// How many devices have each item of such lists. `key` picks the list of an object, and may be NULL.
ValueCounts count_items(Arena *arena, ValueCounts values, const char *key);

// Whether the values have an order, so that one can ask what most devices reach.
bool topic_is_ordered(const Topic *topic, ValueCounts values);
// The shares for which that is worked out.
enum { REACH_COUNT = 4 };
extern const unsigned REACH_PERCENTS[REACH_COUNT];
// The best value that this share of the devices meets, of those whose answer is known; null if too many lack
// it.
Draft *value_reached(DraftStore *drafts, Rule rule, Distribution distribution, unsigned percent);

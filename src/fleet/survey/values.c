#include "fleet/survey/values.h"

#include "base/numbers.h"
#include "base/strings.h"

enum { EXPECTED_VALUE_COUNT = 256 };

const unsigned REACH_PERCENTS[REACH_COUNT] = {50, 90, 95, 99};

static int compare_texts(const char *first, const char *second)
{
    const Enumerant *one = registry_enumerant(first), *other = registry_enumerant(second);
    if (one && other && one->value != other->value)
        return one->value < other->value ? -1 : 1;
    return !one == !other ? compare_naturally(first, second) : one ? -1 : 1;
}

static int compare_containers(const Node *first, const Node *second)
{
    for (size_t i = 0; i < node_count(first) && i < node_count(second); i++) {
        int order = compare_nodes(first->items[i], second->items[i]);
        if (order)
            return order;
    }
    if (node_count(first) != node_count(second))
        return node_count(first) < node_count(second) ? -1 : 1;
    return compare_nodes(first->keys, second->keys);
}

int compare_nodes(const Node *first, const Node *second)
{
    if (first == second)
        return 0;
    Json *one = node_head(first), *other = node_head(second);
    if (yyjson_get_type(one) != yyjson_get_type(other)) // null is the lowest
        return yyjson_get_type(one) - yyjson_get_type(other);
    if (yyjson_is_str(one))
        return compare_texts(node_text(first), node_text(second));
    if (yyjson_is_num(one))
        return number_is_less(number_of_json(other), number_of_json(one)) -
               number_is_less(number_of_json(one), number_of_json(other));
    return yyjson_is_ctn(one) ? compare_containers(first, second)
                              : yyjson_is_true(one) - yyjson_is_true(other);
}

static int compare_by_value(const void *left, const void *right)
{
    return compare_nodes(((const ValueCount *)left)->value, ((const ValueCount *)right)->value);
}

static int compare_by_count(const void *left, const void *right)
{
    const ValueCount *first = left, *second = right;
    return first->count == second->count  ? compare_by_value(left, right)
           : first->count > second->count ? -1
                                          : 1;
}

ValueCounts merge_counts(ValueCounts counts)
{
    SORT(counts, compare_by_value);
    ValueCounts merged = {counts.items};
    FOR_EACH (entry, counts)
        if (merged.count && !compare_nodes(merged.items[merged.count - 1].value, entry->value))
            merged.items[merged.count - 1].count += entry->count;
        else
            merged.items[merged.count++] = *entry;
    return merged;
}

void sort_by_count(ValueCounts counts)
{
    SORT(counts, compare_by_count);
}

Distribution distribution_of(Arena *arena, const Population *population, const Topic *topic,
                             SurveyedDevices devices)
{
    Distribution distribution = {0};
    Numbering numbering = numbering_new(arena, EXPECTED_VALUE_COUNT);
    const Node *previous = NULL; // neighbours are much alike, which spares most look-ups
    size_t number = 0;
    FOR_EACH (device, devices) {
        const Node *answer = device_answer(population, *device, topic);
        distribution.counts[answer_presence(answer)]++;
        if (answer_presence(answer) != PRESENCE_PRESENT)
            continue;
        number = answer == previous ? number : number_of(&numbering, KEY_OF(answer));
        previous = answer;
        if (number == distribution.values.count)
            PUSH(arena, distribution.values, (ValueCount){answer});
        distribution.values.items[number].count++;
    }
    distribution.values = merge_counts(distribution.values);
    return distribution;
}

bool are_sets(Rule rule, ValueCounts values)
{
    bool are_lists = values.count;
    FOR_EACH (entry, values)
        are_lists &= yyjson_is_arr(node_head(entry->value));
    return are_lists && (!rule.member || rule_is_set(rule));
}

ValueCounts count_items(Arena *arena, ValueCounts values, const char *key)
{
    ValueCounts items = {0};
    Numbering numbering = numbering_new(arena, EXPECTED_VALUE_COUNT);
    FOR_EACH (entry, values) {
        const Node *list = key ? NODE_AT(entry->value, key) : entry->value;
        NODE_EACH (item, list) {
            const Node *const *first = list->items;
            while (*first != *item)
                first++;
            size_t number = number_of(&numbering, KEY_OF(*item));
            if (number == items.count)
                PUSH(arena, items, (ValueCount){*item});
            items.items[number].count += first == item ? entry->count : 0; // a driver may list one twice
        }
    }
    return merge_counts(items);
}

bool topic_is_ordered(const Topic *topic, ValueCounts values)
{
    return rule_has_direction(topic->rule) && values.count &&
           !yyjson_is_bool(node_head(values.items[0].value));
}

static ValueCounts count_parts(Arena *arena, Rule of_part, ValueCounts values, const Node *key, size_t index)
{
    ValueCounts parts = {0};
    FOR_EACH (entry, values) {
        const Node *part = key                                ? node_member(entry->value, key, index)
                           : index < node_count(entry->value) ? entry->value->items[index]
                                                              : NULL;
        if (part && answer_presence(part) != PRESENCE_UNKNOWN && !limit_is_absent(of_part, node_head(part)))
            PUSH(arena, parts, (ValueCount){part, entry->count});
    }
    return merge_counts(parts);
}

static Draft *reached_by(DraftStore *drafts, Rule rule, ValueCounts values, size_t needed);

// Each of an extent's or a range's numbers is judged on its own.
static Draft *parts_reached_by(DraftStore *drafts, Rule rule, ValueCounts values, size_t needed)
{
    const Node *shape = values.items[0].value;
    Draft *whole = shape->keys ? yyjson_mut_obj(drafts) : yyjson_mut_arr(drafts);
    for (size_t i = 0; i < node_count(shape); i++) {
        const Node *key = shape->keys ? shape->keys->items[i] : NULL;
        Rule of_part = key ? rule_of_key(rule, node_text(key)) : rule_of_component(rule, i);
        Draft *part =
            reached_by(drafts, of_part, count_parts(drafts->alc.ctx, of_part, values, key, i), needed);
        key ? draft_set(drafts, whole, node_text(key), part) : draft_append(whole, part);
    }
    return whole;
}

static Draft *reached_by(DraftStore *drafts, Rule rule, ValueCounts values, size_t needed)
{
    size_t holders = 0;
    FOR_EACH (entry, values)
        holders += entry->count;
    if (!holders || holders < needed)
        return yyjson_mut_null(drafts);
    if (are_sets(rule, values)) {
        Draft *common = yyjson_mut_arr(drafts);
        ValueCounts items = count_items(drafts->alc.ctx, values, NULL);
        FOR_EACH (item, items)
            if (item->count >= needed)
                draft_append(common, node_to_draft(drafts, item->value));
        return common;
    }
    if (node_count(values.items[0].value))
        return parts_reached_by(drafts, rule, values, needed);
    ptrdiff_t step = rule.limit & LIMIT_MIN ? 1 : -1;
    const ValueCount *best = step > 0 ? values.items : &values.items[values.count - 1];
    for (size_t reaching = best->count; reaching < needed; reaching += best->count)
        best += step;
    return node_to_draft(drafts, best->value);
}

Draft *value_reached(DraftStore *drafts, Rule rule, Distribution distribution, unsigned percent)
{
    uint64_t known = distribution.counts[PRESENCE_PRESENT] + distribution.counts[PRESENCE_UNSUPPORTED];
    return reached_by(drafts, rule, distribution.values, (size_t)((known * percent + 99) / 100));
}

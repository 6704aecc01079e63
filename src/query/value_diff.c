#include "query/value_diff.h"

#include "base/strings.h"
#include "model/traits.h"
#include "query/row_pairs.h"

// The second of each pair repeats the first, with wider flags.
static const char *const WIDENED[][2] = {
    {"VkFormatProperties", "VkFormatProperties3"},
    {"VkDrmFormatModifierPropertiesListEXT", "VkDrmFormatModifierPropertiesList2EXT"},
    {"VkQueueFamilyCheckpointPropertiesNV", "VkQueueFamilyCheckpointProperties2NV"},
};

bool is_left_out(const Differ *differ, const char *key)
{
    return !differ->all && !key_is_compared(key);
}

bool are_equal(Readings sides)
{
    return yyjson_equals(sides.before.value, sides.after.value);
}

Readings readings_of_pair(const Differ *differ, Readings objects, const KeyPair *pair,
                          const Provider *providers)
{
    return (Readings){
        objects.before.value ? view_reading(differ->before, pair->before, providers) : objects.before,
        objects.after.value ? view_reading(differ->after, pair->after, providers) : objects.after};
}

Readings readings_under(const Differ *differ, Readings objects, const char *key, const Provider *providers)
{
    KeyPair pair = {key, yyjson_obj_get(objects.before.value, key), yyjson_obj_get(objects.after.value, key)};
    return readings_of_pair(differ, objects, &pair, providers);
}

KeyPairs pair_keys(Arena *arena, Readings objects)
{
    KeyPairs pairs = {0};
    JSON_EACH_KEY (key, value, objects.before.value)
        PUSH(arena, pairs, {key, value});
    JSON_EACH_KEY (key, value, objects.after.value)
        PUSH(arena, pairs, {key, NULL, value});
    SORT(pairs, compare_names);
    size_t kept = 0;
    FOR_EACH (pair, pairs) {
        if (!kept || !equals(pair->key, pairs.items[kept - 1].key))
            pairs.items[kept++] = *pair;
        KeyPair *merged = &pairs.items[kept - 1];
        *merged =
            (KeyPair){pair->key, OR_ELSE(merged->before, pair->before), OR_ELSE(merged->after, pair->after)};
    }
    pairs.count = kept;
    return pairs;
}

bool are_known(Differ *differ, const Path *path, Readings sides)
{
    if (sides.before.presence != PRESENCE_UNKNOWN && sides.after.presence != PRESENCE_UNKNOWN)
        return true;
    if (sides.before.value || sides.after.value)
        PUSH(differ->arena, differ->found.unknown, path_text(differ->arena, path));
    return false;
}

Change *add_change(Differ *differ, const Path *path, Readings sides, Effect effect)
{
    ChangeKind kind = !sides.before.value  ? CHANGE_ADDED
                      : !sides.after.value ? CHANGE_REMOVED
                                           : CHANGE_CHANGED;
    return PUSH(differ->arena, differ->found.changes,
                (Change){path_text(differ->arena, path), sides.before.value, sides.after.value, .kind = kind,
                         .effect = effect});
}

// For something that only one side has.
static void add_arrival_or_departure(Differ *differ, const Path *path, Readings sides)
{
    add_change(differ, path, sides, sides.after.value ? EFFECT_GAIN : EFFECT_LOSS);
}

static Effect effect_of(Rule rule, Readings sides)
{
    if (!rule_has_direction(rule))
        return EFFECT_NEUTRAL;
    // Here a smaller step is better even if it does not divide the old one.
    if (!(rule.limit & LIMIT_MUL) || (rule.member && rule.member->kind == MEMBER_FLOAT))
        rule.limit &= ~(unsigned)(LIMIT_POT | LIMIT_MUL);
    return limit_meets(rule, NULL, sides.after, sides.before.value) == VERDICT_PASS ? EFFECT_GAIN
                                                                                    : EFFECT_LOSS;
}

// The items of `list` that `other` is known to lack.
static Json *items_lacking(Arena *arena, Json *list, Json *other, Precision other_precision)
{
    DraftStore *drafts = draft_store_new(arena);
    Draft *lacking = yyjson_mut_arr(drafts);
    ItemList missing = items_not_in(arena, list, other);
    FOR_EACH (item, missing)
        if (!(yyjson_is_str(*item) && flag_is_unknown(other_precision, yyjson_get_str(*item))))
            draft_append(lacking, yyjson_val_mut_copy(drafts, *item));
    return json_from_draft(arena, lacking);
}

static void compare_name_sets(Differ *differ, const Path *path, Rule rule, Readings sides)
{
    Json *before = sides.before.value, *after = sides.after.value;
    Json *lost = items_lacking(differ->arena, before, after, differ->after->precision);
    Json *gained = items_lacking(differ->arena, after, before, differ->before->precision);
    if (!yyjson_arr_size(lost) && !yyjson_arr_size(gained))
        return;
    // An older capsdump writes in hex what a newer one has a name for.
    bool is_flags = rule.member && rule.member->kind == MEMBER_FLAGS;
    if (is_flags && yyjson_arr_size(lost) && yyjson_arr_size(gained) && bits_of(lost) == bits_of(gained))
        return;
    bool has_direction = rule.limit & LIMIT_BITMASK || (rule.member && rule.member->counted_by);
    Change *change = add_change(differ, path, sides,
                                !has_direction          ? EFFECT_NEUTRAL
                                : yyjson_arr_size(lost) ? EFFECT_LOSS
                                                        : EFFECT_GAIN);
    change->lost = lost;
    change->gained = gained;
}

// For a scalar, or a fixed array of them.
static bool could_be_equal(const Differ *differ, Json *before, Json *after)
{
    if (!yyjson_is_arr(before) || yyjson_arr_size(before) != yyjson_arr_size(after))
        return yyjson_equals(before, after) || yyjson_is_null(before) || yyjson_is_null(after) ||
               numbers_could_be_equal(differ->before->precision, before, differ->after->precision, after);
    yyjson_arr_iter afters = yyjson_arr_iter_with(after);
    JSON_EACH (item, before)
        if (!could_be_equal(differ, item, yyjson_arr_iter_next(&afters)))
            return false;
    return true;
}

static uint64_t bits_only_in(Arena *arena, Json *flags, Json *others)
{
    uint64_t bits = 0;
    ItemList only = items_not_in(arena, flags, others);
    FOR_EACH (name, only)
        bits |= bits_of(*name);
    return bits;
}

static uint64_t changed_bits(Arena *arena, Readings sides, const char *structure, const char *member)
{
    Json *before = JSON_AT(sides.before.value, structure, member),
         *after = JSON_AT(sides.after.value, structure, member);
    return yyjson_equals(before, after)
               ? 0
               : bits_only_in(arena, before, after) ^ bits_only_in(arena, after, before);
}

static bool both_have(Readings sides, const char *key)
{
    return yyjson_is_obj(JSON_AT(sides.before.value, key)) && yyjson_is_obj(JSON_AT(sides.after.value, key));
}

// Says each change of a narrow struct and its wide repeat once: by the narrow one where that says it all.
static void compare_widened(Differ *differ, const Path *path, const char *const names[2], Readings sides)
{
    const StructInfo *narrow = registry_struct(names[0]);
    for (size_t i = 0; i < narrow->member_count; i++) {
        const char *member = narrow->members[i].name;
        uint64_t narrow_bits = changed_bits(differ->arena, sides, names[0], member);
        uint64_t wide_bits = changed_bits(differ->arena, sides, names[1], member);
        bool is_list = narrow->members[i].kind != MEMBER_FLAGS, wide_says_more = wide_bits & ~narrow_bits;
        bool is_needed[2] = {!is_list && (!wide_says_more || narrow_bits & ~wide_bits),
                             is_list || wide_says_more};
        for (size_t form = 0; form < 2; form++)
            if (is_needed[form])
                compare_values(
                    differ, PATH_KEY(PATH_KEY(path, names[form]), member),
                    rule_of_key(rule_of_struct(registry_struct(names[form])), member),
                    readings_under(differ, readings_under(differ, sides, names[form], NULL), member, NULL));
    }
}

// Whether `key` is one of a widened pair that needs no more comparing.
static bool handle_widened(Differ *differ, const Path *path, const char *key, Readings sides)
{
    for (size_t i = 0; i < COUNT_OF(WIDENED); i++) {
        bool is_narrow = equals(key, WIDENED[i][0]);
        if (!is_narrow && !equals(key, WIDENED[i][1]))
            continue;
        if (!is_narrow)
            return JSON_AT(sides.before.value, WIDENED[i][0]) || JSON_AT(sides.after.value, WIDENED[i][0]);
        if (!both_have(sides, key) || !both_have(sides, WIDENED[i][1]))
            return false;
        compare_widened(differ, path, WIDENED[i], sides);
        return true;
    }
    return false;
}

static const Provider *providers_of_key(Rule rule, const char *key)
{
    if (equals(key, "dataGraph"))
        return registry_query("vkGetPhysicalDeviceQueueFamilyDataGraphPropertiesARM")->providers;
    return !rule.member && rule.structure ? rule.structure->providers : NULL;
}

static void compare_objects(Differ *differ, const Path *path, Rule rule, Readings sides)
{
    KeyPairs pairs = pair_keys(differ->arena, sides);
    FOR_EACH (pair, pairs) {
        const char *key = pair->key;
        if (is_left_out(differ, key) || handle_widened(differ, path, key, sides))
            continue;
        Rule inner = rule_of_key(rule, key);
        if (rule.structure && equals(rule.structure->name, "VkMemoryHeap") && equals(key, "size"))
            inner.limit = LIMIT_MAX;
        if (is_outranked(inner, sides.before.value, sides.after.value))
            inner.limit = LIMIT_EXACT;
        compare_values(differ, PATH_KEY(path, key), inner,
                       readings_of_pair(differ, sides, pair, providers_of_key(inner, key)));
    }
}

static bool is_lone_row(const RowPair *pair, Reading side)
{
    return !pair->is_in_both && !pair->label && side.value;
}

// A row without a name is known by all that it holds, and an import may lack some of its structs or bits.
static void join_rows_that_could_be_equal(const Differ *differ, Rule rule, RowPairs pairs)
{
    enum { MOST_ROWS = 128 };
    if (pairs.count > MOST_ROWS || (!differ->before->precision.flags && !differ->after->precision.flags))
        return;
    FOR_EACH (gone, pairs)
        FOR_EACH (come, pairs) {
            if (!is_lone_row(gone, gone->before) || !is_lone_row(come, come->after))
                continue;
            Differ trial = {differ->arena, differ->before, differ->after, differ->all};
            compare_values(&trial, PATH_KEY(NULL, ""), rule, (Readings){gone->before, come->after});
            if (!trial.found.changes.count) {
                *gone = (RowPair){NULL, gone->before, come->after, true};
                *come = (RowPair){.is_in_both = true};
            }
        }
}

// Lists of structs, or of a query's rows, whose order means nothing.
static void compare_sets(Differ *differ, const Path *path, Rule rule, Readings sides)
{
    RowPairs pairs = pair_rows(differ->arena, (RowList){differ->before, sides.before.value},
                               (RowList){differ->after, sides.after.value});
    join_rows_that_could_be_equal(differ, rule, pairs);
    FOR_EACH (pair, pairs) {
        Path labelled = {path, .label = pair->label};
        const Path *place = pair->label ? &labelled : path;
        Readings rows = {pair->before, pair->after};
        if (pair->is_in_both)
            compare_values(differ, place, rule, rows);
        else if (are_known(differ, place, rows))
            add_arrival_or_departure(differ, place, rows);
    }
}

void compare_lists(Differ *differ, const Path *path, Rule rule, Readings sides)
{
    if (are_equal(sides) || !are_known(differ, path, sides))
        return;
    yyjson_arr_iter befores = yyjson_arr_iter_with(sides.before.value);
    yyjson_arr_iter afters = yyjson_arr_iter_with(sides.after.value);
    for (size_t index = 0;; index++) {
        Json *before = yyjson_arr_iter_next(&befores), *after = yyjson_arr_iter_next(&afters);
        if (!before && !after)
            return;
        Readings items = {view_reading(differ->before, before, NULL),
                          view_reading(differ->after, after, NULL)};
        if (before && after)
            compare_values(differ, PATH_ITEM(path, index), rule, items);
        else if (items.before.value || items.after.value)
            add_arrival_or_departure(differ, PATH_ITEM(path, index), items);
    }
}

static bool holds_containers(Readings sides)
{
    return yyjson_is_ctn(yyjson_arr_get_first(sides.before.value)) ||
           yyjson_is_ctn(yyjson_arr_get_first(sides.after.value));
}

// Memory types and heaps are counted lists too, but programs know them by their index.
static bool is_indexed(Rule rule)
{
    return rule.member && rule.member->length && rule.member->kind == MEMBER_STRUCT;
}

void compare_values(Differ *differ, const Path *path, Rule rule, Readings sides)
{
    Json *before = sides.before.value, *after = sides.after.value, *either = OR_ELSE(before, after);
    if (!either || are_equal(sides) || !are_known(differ, path, sides))
        return;
    bool are_alike = !before || !after || yyjson_get_type(before) == yyjson_get_type(after);
    bool is_fixed_array = rule.member && rule.member->length && !rule_is_set(rule);
    if (are_alike && yyjson_is_obj(either))
        compare_objects(differ, path, rule, sides);
    else if (are_alike && holds_containers(sides))
        (is_indexed(rule) ? compare_lists : compare_sets)(differ, path, rule, sides);
    else if (!before || !after) {
        // A feature that is false, or an empty list, is no more than having none.
        if (!limit_asks_nothing(rule, either))
            add_arrival_or_departure(differ, path, sides);
    } else if (are_alike && yyjson_is_arr(either) && !is_fixed_array)
        compare_name_sets(differ, path, rule, sides);
    else if (!could_be_equal(differ, before, after))
        add_change(differ, path, sides, effect_of(rule, sides));
}

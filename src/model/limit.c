#include "model/limit.h"

#include <math.h>

#include "base/strings.h"

const char *verdict_name(Verdict verdict)
{
    static const char *const NAMES[] = {"pass", "unknown", "fail"};
    return NAMES[verdict];
}

Rule rule_of_struct(const StructInfo *structure)
{
    return (Rule){.structure = structure};
}

Rule rule_of_member(Rule parent, const MemberInfo *member)
{
    unsigned limit =
        member->limit ? corrected_limit(parent.structure, member) & ~(unsigned)LIMIT_STRUCT : parent.limit;
    if (!limit && member->kind == MEMBER_BOOL)
        limit = LIMIT_MAX;
    if (!limit && member->kind == MEMBER_FLAGS)
        limit = LIMIT_BITMASK;
    return (Rule){member, member->structure, limit,
                  member->limit ? zero_is_worst(member, limit) : parent.zero_is_worst};
}

Rule rule_of_key(Rule parent, const char *key)
{
    const MemberInfo *member = struct_member(parent.structure, key);
    if (member)
        return rule_of_member(parent, member);
    return (Rule){.structure = registry_struct(key), .limit = parent.limit};
}

bool rule_has_direction(Rule rule)
{
    return rule.limit & (LIMIT_MIN | LIMIT_MAX | LIMIT_BITS | LIMIT_BITMASK | LIMIT_RANGE) &&
           !(rule.limit & LIMIT_PREFERENCE);
}

static bool is_kind(Rule rule, MemberKind kind)
{
    return rule.member && rule.member->kind == kind;
}

bool rule_is_set(Rule rule)
{
    return rule.member && (rule.member->counted_by || rule.member->kind == MEMBER_FLAGS);
}

Rule rule_of_component(Rule rule, size_t index)
{
    if (rule.limit & LIMIT_RANGE)
        rule.limit = index ? LIMIT_MAX : LIMIT_MIN;
    return rule;
}

// A boolean, number or enumerant as a number. NaN for anything else, so that it meets nothing.
static Number magnitude(Rule rule, Json *value)
{
    const char *text = yyjson_get_str(value);
    if (text && is_kind(rule, MEMBER_FLOAT))
        return number_of_double(strtod(text, NULL));
    if (text)
        return number_of_double(registry_enumerant(text) ? (double)registry_enumerant(text)->value : NAN);
    if (yyjson_is_bool(value))
        return number_of_double(yyjson_get_bool(value));
    Number number = number_of_json(value);
    return is_kind(rule, MEMBER_FLOAT) ? number_of_double((float)number.nearest) : number;
}

static bool divides(Number step, Number whole)
{
    static const double TOLERANCE = 1e-4; // 0.1 is no exact float
    uint64_t whole_step, multiple;
    if (number_as_uint(step, &whole_step) && number_as_uint(whole, &multiple))
        return whole_step && multiple % whole_step == 0;
    double ratio = whole.nearest / step.nearest;
    if (!(ratio >= 0 && ratio <= UINT32_MAX))
        return false;
    double error = ratio - (double)(uint64_t)(ratio + 0.5); // NOLINT(bugprone-incorrect-roundings)
    return error <= TOLERANCE * ratio && -error <= TOLERANCE * ratio;
}

static bool magnitude_meets(Rule rule, Number actual, Number required)
{
    if (numbers_equal(actual, required))
        return true;
    // Unless it is the worst, a granularity of 0 is the finest that there is.
    if ((rule.zero_is_worst || rule.limit & LIMIT_MUL) && (actual.nearest == 0 || required.nearest == 0))
        return rule.zero_is_worst != (actual.nearest == 0);
    bool is_better = rule.limit & (LIMIT_MAX | LIMIT_BITS)
                         ? number_is_less(required, actual)
                         : rule.limit & LIMIT_MIN && number_is_less(actual, required);
    uint64_t bits;
    if (is_better && rule.limit & LIMIT_POT)
        return number_as_uint(actual, &bits) && count_bits(bits) == 1;
    return is_better && (!(rule.limit & LIMIT_MUL) || divides(actual, required));
}

static Verdict verdict_of(bool passes)
{
    return passes ? VERDICT_PASS : VERDICT_FAIL;
}

// Profiles are made from files whose floats keep six digits, where 2047.9375 is 2047.94.
static bool is_rounded_to(Rule rule, double have, double want)
{
    char digits[32];
    return is_kind(rule, MEMBER_FLOAT) && snprintf(digits, sizeof digits, "%g", have) &&
           strtof(digits, NULL) == want;
}

static const Enumerant *enumerant_of(Json *value)
{
    return yyjson_is_str(value) ? registry_enumerant(yyjson_get_str(value)) : NULL;
}

static Verdict scalar_meets(Rule rule, Precision precision, Json *actual, Json *required)
{
    Number have = magnitude(rule, actual), want = magnitude(rule, required);
    if (!numbers_equal(have, want) && numbers_could_be_equal(precision, actual, (Precision){0}, required))
        return VERDICT_UNKNOWN;
    return verdict_of(
        magnitude_meets(rule, have, want) || is_rounded_to(rule, have.nearest, want.nearest) ||
        (is_kind(rule, MEMBER_ENUM) && enumerant_covers(enumerant_of(actual), enumerant_of(required))));
}

static Verdict flags_meet(Rule rule, Precision precision, Json *actual, Json *required)
{
    // Equal names settle most cases, and are much quicker than looking up their bits.
    bool has_all = yyjson_is_arr(required) && rule.limit & LIMIT_BITMASK;
    JSON_EACH (name, required)
        has_all = has_all && list_holds(actual, name);
    if (has_all)
        return VERDICT_PASS;
    uint64_t have = bits_of(actual), want = bits_of(required), unsure = 0;
    JSON_EACH (name, precision.flags) {
        const Enumerant *bit =
            enum_value(rule.member ? rule.member->enumeration : NULL, (int64_t)bits_of(name));
        unsure |= bit && flag_is_unknown(precision, bit->name) ? (uint64_t)bit->value : 0;
    }
    JSON_EACH (name, required)
        unsure |= flag_is_unknown(precision, yyjson_get_str(name)) ? bits_of(name) : 0;
    uint64_t wrong = rule.limit & LIMIT_BITMASK ? want & ~have : want ^ have;
    return wrong & ~unsure ? VERDICT_FAIL : wrong ? VERDICT_UNKNOWN : VERDICT_PASS;
}

// Profiles spell a UUID as a list of bytes, and reports in hex.
static bool bytes_match(const char *hex, Json *bytes)
{
    uint8_t own;
    JSON_EACH (byte, bytes)
        if (!take_hex_byte(&hex, &own) || own != yyjson_get_uint(byte))
            return false;
    return !*hex;
}

static Reading present(Json *value)
{
    return value && !yyjson_is_null(value) ? (Reading){PRESENCE_PRESENT, value} : (Reading){PRESENCE_UNKNOWN};
}

int compare_outranking(Rule rule, Json *first, Json *second)
{
    const char *const *name =
        rule.member && rule.limit & LIMIT_MINOR ? numbers_of_version(rule.member) : NULL;
    for (; name && !equals(*name, rule.member->name); name++) {
        Json *one = JSON_AT(first, *name), *other = JSON_AT(second, *name);
        if (yyjson_is_num(one) && yyjson_is_num(other) && yyjson_get_num(one) != yyjson_get_num(other))
            return yyjson_get_num(one) < yyjson_get_num(other) ? -1 : 1;
    }
    return 0;
}

bool is_outranked(Rule rule, Json *first, Json *second)
{
    return compare_outranking(rule, first, second) != 0;
}

static Verdict members_meet(Rule rule, const DeviceView *view, Json *actual, Json *required)
{
    Verdict verdict = VERDICT_PASS;
    JSON_EACH_KEY (key, wanted, required) {
        Rule inner = rule_of_key(rule, key);
        if ((inner.member && inner.member->is_count) || is_outranked(inner, actual, required))
            continue;
        const StructInfo *chained = inner.member ? NULL : inner.structure;
        Json *value = yyjson_obj_get(actual, chained ? chained->name : key);
        Reading reading = view && chained ? view_reading(view, value, chained->providers) : present(value);
        verdict = worse_verdict(verdict, limit_meets(inner, view, reading, wanted));
    }
    return verdict;
}

static Verdict set_has(Rule rule, const DeviceView *view, Json *set, Json *wanted)
{
    Verdict verdict = VERDICT_FAIL;
    JSON_EACH (item, set) {
        if (yyjson_is_obj(wanted))
            verdict = better_verdict(verdict, members_meet(rule, view, item, wanted));
        else if (yyjson_equals(item, wanted) || numbers_equal(magnitude(rule, item), magnitude(rule, wanted)))
            return VERDICT_PASS;
    }
    return verdict;
}

static Verdict items_meet(Rule rule, const DeviceView *view, Json *actual, Json *required)
{
    Verdict verdict = VERDICT_PASS;
    size_t index = 0;
    JSON_EACH (wanted, required) {
        verdict = worse_verdict(verdict, rule_is_set(rule)
                                             ? set_has(rule, view, actual, wanted)
                                             : limit_meets(rule_of_component(rule, index), view,
                                                           present(yyjson_arr_get(actual, index)), wanted));
        index++;
    }
    return verdict;
}

static Verdict value_meets(Rule rule, const DeviceView *view, Json *actual, Json *required)
{
    Precision precision = view ? view->precision : (Precision){0};
    bool is_counted = rule.member && rule.member->counted_by;
    if (yyjson_equals(actual, required))
        return VERDICT_PASS;
    if (yyjson_is_obj(required))
        return members_meet(rule, view, actual, required);
    if (is_kind(rule, MEMBER_BYTES))
        return verdict_of(yyjson_is_str(actual) && bytes_match(yyjson_get_str(actual), required));
    if (is_kind(rule, MEMBER_CHARS) || is_kind(rule, MEMBER_STRING))
        return VERDICT_FAIL;
    if (!is_counted && !yyjson_is_bool(required) &&
        (is_kind(rule, MEMBER_FLAGS) || rule.limit & LIMIT_BITMASK))
        return flags_meet(rule, precision, actual, required);
    if (yyjson_is_arr(required))
        return items_meet(rule, view, actual, required);
    if (rule.limit & LIMIT_BITMASK)
        rule.limit = LIMIT_MAX;
    return scalar_meets(rule, precision, actual, required);
}

Verdict limit_meets(Rule rule, const DeviceView *view, Reading actual, Json *required)
{
    Verdict verdict = actual.value                          ? value_meets(rule, view, actual.value, required)
                      : actual.presence == PRESENCE_UNKNOWN ? VERDICT_UNKNOWN
                                                            : VERDICT_FAIL;
    return verdict != VERDICT_PASS && limit_asks_nothing(rule, required) ? VERDICT_PASS : verdict;
}

bool limit_asks_nothing(Rule rule, Json *required)
{
    bool more_is_better = rule.limit & (LIMIT_MAX | LIMIT_BITS | LIMIT_BITMASK);
    if (yyjson_is_bool(required))
        return yyjson_get_bool(required) ? rule.limit & LIMIT_MIN : more_is_better;
    if (!yyjson_is_ctn(required))
        return (rule.zero_is_worst || (more_is_better && is_kind(rule, MEMBER_UNSIGNED))) &&
               magnitude(rule, required).nearest == 0;
    if (yyjson_is_arr(required) && rule_is_set(rule))
        return !yyjson_arr_size(required) && (more_is_better || rule.member->counted_by);
    JSON_EACH (item, required)
        if (!limit_asks_nothing(rule, item))
            return false;
    JSON_EACH_KEY (key, member, required)
        if (!limit_asks_nothing(rule_of_key(rule, key), member))
            return false;
    return true;
}

static Draft *common_members(DraftStore *drafts, Rule rule, Precision precision, Json *first, Json *second)
{
    Draft *common = yyjson_mut_obj(drafts);
    JSON_EACH_KEY (key, member, first)
        yyjson_mut_obj_add_val(
            drafts, common, key,
            limit_common(drafts, rule_of_key(rule, key), precision, member, yyjson_obj_get(second, key)));
    return yyjson_mut_obj_size(common) ? common : NULL;
}

static Draft *common_items(DraftStore *drafts, Rule rule, Precision precision, Json *first, Json *second)
{
    Draft *common = yyjson_mut_arr(drafts);
    size_t index = 0;
    JSON_EACH (item, first) {
        if (rule_is_set(rule)) {
            if (list_holds(second, item))
                draft_append(common, yyjson_val_mut_copy(drafts, item));
        } else if (!draft_append(common, limit_common(drafts, rule_of_component(rule, index), precision, item,
                                                      yyjson_arr_get(second, index)))) {
            return NULL;
        }
        index++;
    }
    return common;
}

Draft *limit_common(DraftStore *drafts, Rule rule, Precision precision, Json *first, Json *second)
{
    if (!present(second).value)
        return NULL;
    if (yyjson_equals(first, second))
        return yyjson_val_mut_copy(drafts, first);
    if (yyjson_is_obj(first))
        return common_members(drafts, rule, precision, first, second);
    if (yyjson_is_arr(first)) {
        bool is_one_value = is_kind(rule, MEMBER_FLAGS) && !(rule.limit & LIMIT_BITMASK);
        return is_one_value ? NULL : common_items(drafts, rule, precision, first, second);
    }
    if (!numbers_equal(magnitude(rule, first), magnitude(rule, second)) &&
        numbers_could_be_equal(precision, first, precision, second))
        return NULL;
    if (yyjson_is_uint(first) && rule.limit & LIMIT_BITMASK)
        return yyjson_mut_uint(drafts, bits_of(first) & bits_of(second));
    if (value_meets(rule, NULL, second, first) == VERDICT_PASS)
        return yyjson_val_mut_copy(drafts, first);
    return value_meets(rule, NULL, first, second) == VERDICT_PASS ? yyjson_val_mut_copy(drafts, second)
                                                                  : NULL;
}

// Whether a value meets a Criterion.
#include "query/criterion.h"

#include <stdio.h>

#include "base/strings.h"
#include "model/anonymise.h"
#include "model/versions.h"

bool names_enumerant(const char *text, const char *enumerant)
{
    const Enumerant *aliased = registry_enumerant(text);
    if (equals_in_any_case(aliased ? aliased->name : text, enumerant))
        return true;
    if (!starts_with(enumerant, "VK_") && !starts_with(enumerant, "STD_"))
        return false;
    static const char *const ENDINGS[] = {"", "_BIT", "_KHR", "_EXT", "_ARM", "_NV"};
    for (const char *word = enumerant; (word = strchr(word, '_'));) {
        if (!starts_with_in_any_case(++word, text))
            continue;
        const char *rest = word + strlen(text);
        if (starts_with(rest, "_BIT_") || names_contain(NAMES_OF(ENDINGS), rest))
            return true;
    }
    return false;
}

static unsigned order_of(Number actual, Number wanted)
{
    return number_is_less(actual, wanted)   ? ORDER_LESS
           : number_is_less(wanted, actual) ? ORDER_GREATER
                                            : ORDER_EQUAL;
}

// The functions named …_orders give every way that the value may stand to the wanted one: several bits for
// a rounded number, and none if the two cannot be compared.
static unsigned number_orders(const Criterion *criterion, Precision precision, Json *actual)
{
    if (!yyjson_is_num(criterion->value))
        return 0;
    Number wanted = number_of_json(criterion->value), shown = number_of_json(actual);
    if (criterion->is_float ? (float)shown.nearest == (float)wanted.nearest : numbers_equal(shown, wanted))
        return ORDER_EQUAL;
    NumberRange range = number_range(precision, actual);
    return order_of(range.low, wanted) | order_of(range.high, wanted);
}

// Only as many parts as were written count, so that 1.3 equals 1.3.280.
static unsigned version_orders(const char *actual, const char *wanted)
{
    uint64_t have[MOST_VERSION_PARTS] = {0}, want[MOST_VERSION_PARTS];
    size_t count = parse_version(wanted, want);
    if (!count || !parse_version(actual, have))
        return 0;
    for (size_t i = 0; i < count; i++)
        if (have[i] != want[i])
            return order_of(number_of_uint(have[i]), number_of_uint(want[i]));
    return ORDER_EQUAL;
}

// The wanted enumerant, in the type that `have` is of. A format's two types of flags number their bits alike.
static const Enumerant *wanted_beside(const Criterion *criterion, const Enumerant *have)
{
    FOR_EACH (named, criterion->named)
        if (enum_value(named->enumeration, have->value) == have ||
            starts_with(named->enumeration->name, "VkFormatFeature"))
            // A number is a name only among flags: 10 for VK_VIDEO_COMPONENT_BIT_DEPTH_10_BIT_KHR.
            return named->enumeration->holds_bits || !yyjson_is_num(criterion->value) ? named->enumerant
                                                                                      : NULL;
    return NULL;
}

static unsigned text_orders(const Criterion *criterion, const char *actual)
{
    if (criterion->comparator->takes_part)
        return contains_in_any_case(actual, criterion->text) ? ORDER_EQUAL : ORDER_LESS;
    // A kernel's release goes on after its version: 6.8.0-45-generic.
    char leading[32] = "";
    sscanf(actual, "%31[0-9.]", leading);
    unsigned as_versions =
        version_orders(asks_for_order(criterion->comparator) ? leading : actual, criterion->text);
    if (as_versions)
        return as_versions;
    const Enumerant *have = registry_enumerant(actual), *want = have ? wanted_beside(criterion, have) : NULL;
    if (have && !want && yyjson_is_uint(criterion->value))
        return order_of(number_of_double((double)have->value), number_of_json(criterion->value));
    if (names_enumerant(criterion->text, actual))
        return ORDER_EQUAL;
    if (want)
        return order_of(number_of_uint((uint64_t)have->value), number_of_uint((uint64_t)want->value));
    return asks_for_order(criterion->comparator) ? 0 : ORDER_LESS;
}

static Verdict verdict_of_orders(unsigned orders, unsigned accepted)
{
    if (orders == (ORDER_LESS | ORDER_GREATER))
        orders |= ORDER_EQUAL;
    if (orders && !(orders & ~accepted))
        return VERDICT_PASS;
    return !orders || orders & accepted ? VERDICT_UNKNOWN : VERDICT_FAIL;
}

static Verdict scalar_verdict(const Criterion *criterion, Precision precision, Json *actual)
{
    if (holds_stand_in(yyjson_get_str(actual)))
        return VERDICT_UNKNOWN;
    unsigned orders = 0;
    if (yyjson_is_num(actual))
        orders = number_orders(criterion, precision, actual);
    else if (yyjson_is_str(actual))
        orders = text_orders(criterion, yyjson_get_str(actual));
    else if (yyjson_is_bool(actual) && yyjson_is_bool(criterion->value))
        orders = order_of(number_of_uint(yyjson_get_bool(actual)),
                          number_of_uint(yyjson_get_bool(criterion->value)));
    return verdict_of_orders(orders, criterion->comparator->accepted);
}

// Of a list of numbers every one must pass; of a list of names one, or with != every one.
static Verdict list_verdict(const Criterion *criterion, Precision precision, Json *actual)
{
    bool needs_all = asks_for_difference(criterion->comparator) ||
                     (yyjson_is_num(yyjson_arr_get_first(actual)) && criterion->type != TYPE_NAME);
    Verdict verdict = needs_all ? VERDICT_PASS : VERDICT_FAIL;
    JSON_EACH (item, actual)
        verdict =
            (needs_all ? worse_verdict : better_verdict)(verdict, scalar_verdict(criterion, precision, item));
    if (verdict == (needs_all ? VERDICT_PASS : VERDICT_FAIL))
        JSON_EACH (bit, precision.flags)
            if (yyjson_is_str(bit) && names_enumerant(criterion->text, yyjson_get_str(bit)))
                return VERDICT_UNKNOWN;
    return verdict;
}

// Whether there is anything to it: a format has some feature, a number is not 0, a list is not empty.
static Verdict truth_of(Json *value)
{
    if (yyjson_is_null(value))
        return VERDICT_UNKNOWN;
    Verdict verdict = VERDICT_FAIL;
    JSON_EACH_KEY (key, member, value)
        verdict = better_verdict(verdict, truth_of(member));
    bool is_something = yyjson_is_true(value) || yyjson_get_num(value) != 0 ||
                        (!yyjson_is_obj(value) && yyjson_get_len(value));
    return is_something ? VERDICT_PASS : verdict;
}

Verdict criterion_verdict(const Criterion *criterion, Precision precision, Reading actual)
{
    if (actual.presence == PRESENCE_UNKNOWN)
        return VERDICT_UNKNOWN;
    // An extension is asked for by name, with true or false, or by revision.
    if (yyjson_is_bool(criterion->value) && (!actual.value || criterion->type == TYPE_EXTENSION)) {
        bool wants_it = yyjson_get_bool(criterion->value) != asks_for_difference(criterion->comparator);
        return wants_it == (actual.value != NULL) ? VERDICT_PASS : VERDICT_FAIL;
    }
    if (!actual.value)
        return VERDICT_FAIL;
    if (!criterion->comparator)
        return truth_of(actual.value);
    return (yyjson_is_arr(actual.value) ? list_verdict : scalar_verdict)(criterion, precision, actual.value);
}

Verdict criterion_verdict_from(const Criterion *criterion, Json *least)
{
    if (!criterion->comparator)
        return better_verdict(truth_of(least), VERDICT_UNKNOWN);
    return verdict_of_orders(number_orders(criterion, (Precision){0}, least) | ORDER_GREATER,
                             criterion->comparator->accepted);
}

bool is_only_part_of(const Criterion *criterion, Json *actual)
{
    if (!criterion->comparator || asks_for_order(criterion->comparator) ||
        criterion->comparator->takes_part || criterion->type == TYPE_NAME)
        return false;
    bool is_part = false;
    JSON_EACH (item, actual) {
        if (equals_in_any_case(criterion->text, yyjson_get_str(item)))
            return false;
        is_part |= is_only_part_of(criterion, item);
    }
    const char *text = yyjson_get_str(actual);
    return is_part || (text && contains_in_any_case(text, criterion->text) &&
                       !version_orders(text, criterion->text) && text_orders(criterion, text) != ORDER_EQUAL);
}

#include "base/strings.h"
#include "query/expression_parts.h"

enum { MOST_PATHS_SHOWN = 4 };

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

const Enumerant *find_enumerant(const EnumInfo *enumeration, const char *text)
{
    for (size_t i = 0; enumeration && i < enumeration->count; i++)
        if (names_enumerant(text, enumeration->values[i].name))
            return &enumeration->values[i];
    return NULL;
}

static unsigned order_of(Number actual, Number wanted)
{
    return number_is_less(actual, wanted)   ? ORDER_LESS
           : number_is_less(wanted, actual) ? ORDER_GREATER
                                            : ORDER_EQUAL;
}

// The functions named …_orders give every way that the value may stand to the wanted one: several bits for
// a rounded number, and none if the two cannot be compared.
static unsigned number_orders(const Expression *expression, const MemberInfo *member, Precision precision,
                              Json *actual)
{
    if (!yyjson_is_num(expression->value))
        return 0;
    Number wanted = number_of_json(expression->value), shown = number_of_json(actual);
    if (member && member->kind == MEMBER_FLOAT ? (float)shown.nearest == (float)wanted.nearest
                                               : numbers_equal(shown, wanted))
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

static unsigned text_orders(const Expression *expression, const MemberInfo *member, const char *actual)
{
    unsigned as_versions = version_orders(actual, expression->text);
    if (as_versions)
        return as_versions;
    const Enumerant *have = registry_enumerant(actual);
    if (have && yyjson_is_uint(expression->value))
        return order_of(number_of_double((double)have->value), number_of_json(expression->value));
    if (names_enumerant(expression->text, actual))
        return ORDER_EQUAL;
    const Enumerant *want =
        member ? find_enumerant(member->enumeration, expression->text) : registry_enumerant(expression->text);
    if (have && want)
        return order_of(number_of_double((double)have->value), number_of_double((double)want->value));
    return asks_for_order(expression) ? 0 : ORDER_LESS;
}

static Verdict scalar_verdict(const Expression *expression, const MemberInfo *member, Precision precision,
                              Json *actual)
{
    unsigned orders = 0;
    if (yyjson_is_num(actual))
        orders = number_orders(expression, member, precision, actual);
    else if (yyjson_is_str(actual))
        orders = text_orders(expression, member, yyjson_get_str(actual));
    else if (yyjson_is_bool(actual) && yyjson_is_bool(expression->value))
        orders = order_of(number_of_uint(yyjson_get_bool(actual)),
                          number_of_uint(yyjson_get_bool(expression->value)));
    if (orders == (ORDER_LESS | ORDER_GREATER))
        orders |= ORDER_EQUAL;
    if (orders && !(orders & ~expression->accepted))
        return VERDICT_PASS;
    return !orders || orders & expression->accepted ? VERDICT_UNKNOWN : VERDICT_FAIL;
}

static bool is_negation(const Expression *expression)
{
    return expression->accepted == (ORDER_LESS | ORDER_GREATER);
}

// Of a list of numbers every one must pass; of a list of names one, or with != every one.
static Verdict comparison_verdict(const Expression *expression, const MemberInfo *member, Precision precision,
                                  Json *actual)
{
    if (!yyjson_is_arr(actual))
        return scalar_verdict(expression, member, precision, actual);
    bool needs_all = is_negation(expression) ||
                     (yyjson_is_num(yyjson_arr_get_first(actual)) && !(member && member->enumeration));
    Verdict verdict = needs_all ? VERDICT_PASS : VERDICT_FAIL;
    JSON_EACH (item, actual)
        verdict = (needs_all ? worse_verdict
                             : better_verdict)(verdict, scalar_verdict(expression, member, precision, item));
    if (verdict == (needs_all ? VERDICT_PASS : VERDICT_FAIL))
        JSON_EACH (bit, precision.flags)
            if (yyjson_is_str(bit) && names_enumerant(expression->text, yyjson_get_str(bit)))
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

static bool is_probe_status(const Match *match)
{
    return starts_with(match->path, "probes.") && ends_with(match->path, ".status");
}

static Verdict match_verdict(const Expression *expression, const DeviceView *view, const Match *match)
{
    Json *actual = match->reading.value;
    if (match->reading.presence == PRESENCE_UNKNOWN)
        return VERDICT_UNKNOWN;
    // An extension is asked for by name, with true or false, or by revision.
    bool is_extension = expression->type.type == TYPE_EXTENSION;
    if (yyjson_is_bool(expression->value) && (!actual || is_extension)) {
        bool wants_it = yyjson_get_bool(expression->value) != is_negation(expression);
        return wants_it == (actual != NULL) ? VERDICT_PASS : VERDICT_FAIL;
    }
    if (!actual)
        return VERDICT_FAIL;
    if (expression->accepted)
        return comparison_verdict(expression, match->member, view->precision, actual);
    if (is_probe_status(match))
        return yyjson_equals_str(actual, "passed") ? VERDICT_PASS : VERDICT_FAIL;
    return truth_of(actual);
}

static const char *reason_for_unknown(const Match *match, const DeviceView *view)
{
    if (match->reading.value)
        return yyjson_is_num(match->reading.value) &&
                       (view->precision.big_integers || view->precision.float_digits)
                   ? "the report's source rounds this value"
                   : "the two cannot be compared";
    return starts_with(match->path, "probes") ? "not in the report; probes run only with --probe"
                                              : "not in the report";
}

Unmet check_expression(Arena *arena, const Expression *expression, const DeviceView *view)
{
    Matches matches = lookup_matches(arena, expression->lookup, view);
    Unmet best = {.verdict = VERDICT_FAIL};
    Verdict worst = VERDICT_PASS;
    Names paths = {0};
    FOR_EACH (match, matches) {
        Json *status = JSON_AT(match->reading.value, "status");
        if (status && starts_with(match->path, "probes."))
            *match = (Match){arena_printf(arena, "%s.status", match->path), view_reading(view, status, NULL)};
        Verdict verdict = match_verdict(expression, view, match);
        if (!best.path || verdict < best.verdict)
            best = (Unmet){
                match->path,          expression->value,
                match->reading,       verdict,
                expression->relation, verdict == VERDICT_UNKNOWN ? reason_for_unknown(match, view) : NULL};
        worst = worse_verdict(worst, verdict);
        PUSH(arena, paths, match->path);
    }
    // One queue family or heap is enough, but namesakes in different structs are different things.
    if (worst != best.verdict && best.path && !strchr(best.path, '[')) {
        best.verdict = VERDICT_UNKNOWN;
        paths.count = paths.count < MOST_PATHS_SHOWN ? paths.count : MOST_PATHS_SHOWN;
        best.reason =
            arena_printf(arena, "the name is ambiguous; use a path such as %s", join(arena, paths, " or "));
    }
    if (yyjson_is_arr(best.actual.value) && expression->accepted == ORDER_EQUAL)
        best.relation = "with";
    return best;
}

Footprint expression_footprint(const Expression *expression)
{
    return lookup_footprint(expression->lookup);
}

Verdict expression_verdict(Arena *arena, const Expression *expression, const DeviceView *view)
{
    return check_expression(arena, expression, view).verdict;
}

#include <ctype.h>
#include <errno.h>

#include "base/strings.h"
#include "query/expression_parts.h"

static const char OPERATOR_CHARACTERS[] = "<>=!";
// Longer symbols come before those that begin them.
static const struct {
    const char *symbol, *relation;
    unsigned accepted;
} OPERATORS[] = {
    {">=", "at least", ORDER_GREATER | ORDER_EQUAL},
    {"<=", "at most", ORDER_LESS | ORDER_EQUAL},
    {"!=", "other than", ORDER_LESS | ORDER_GREATER},
    {"==", "exactly", ORDER_EQUAL},
    {"=", "exactly", ORDER_EQUAL},
    {">", "more than", ORDER_GREATER},
    {"<", "less than", ORDER_LESS},
};

size_t parse_version(const char *text, uint64_t parts[MOST_VERSION_PARTS])
{
    for (size_t count = 0; text && count < MOST_VERSION_PARTS && isdigit((unsigned char)*text);) {
        char *end;
        parts[count++] = strtoull(text, &end, 10);
        if (*end != '.')
            return *end ? 0 : count;
        text = end + 1;
    }
    return 0;
}

// 0 for what is no unit.
static uint64_t unit_size(const char *unit)
{
    static const char PREFIXES[] = "KMGT";
    if (!*unit || equals_in_any_case(unit, "B"))
        return 1;
    const char *prefix = strchr(PREFIXES, toupper((unsigned char)*unit));
    uint64_t step = equals_in_any_case(unit + 1, "iB")  ? 1024
                    : equals_in_any_case(unit + 1, "B") ? 1000
                                                        : 0,
             size = 1;
    for (const char *at = PREFIXES; prefix && at <= prefix; at++)
        size *= step;
    return prefix ? size : 0;
}

// NULL if it is no number.
static Draft *draft_number(DraftStore *drafts, const char *text)
{
    const char *digits = text + (*text == '-');
    if (!isdigit((unsigned char)digits[*digits == '.']))
        return NULL;
    char *end;
    double number = strtod(text, &end);
    uint64_t unit = unit_size(end + strspn(end, " "));
    // A double would round a whole number of more than 53 bits.
    errno = 0;
    char *whole_end;
    uint64_t whole = strtoull(text, &whole_end, strpbrk(text, "xX") ? 16 : 10);
    if (unit && *text != '-' && whole_end == end)
        return errno || whole > UINT64_MAX / unit ? NULL : yyjson_mut_uint(drafts, whole * unit);
    number *= (double)unit;
    if (!unit || number >= 0x1p64 || number < -0x1p63)
        return NULL;
    if (number_as_uint(number_of_double(number), &whole))
        return yyjson_mut_uint(drafts, whole);
    return number < 0 && number == (double)(int64_t)number ? yyjson_mut_sint(drafts, (int64_t)number)
                                                           : yyjson_mut_real(drafts, number);
}

static Json *parse_value(Arena *arena, const char *text, ValueType type)
{
    DraftStore *drafts = draft_store_new(arena);
    bool is_true = equals_in_any_case(text, "true"), is_textual = type == TYPE_TEXT || type == TYPE_VERSION;
    Draft *value = is_true || equals_in_any_case(text, "false") ? yyjson_mut_bool(drafts, is_true)
                                                                : draft_number(drafts, text);
    if (type == TYPE_BOOL && (equals(text, "0") || equals(text, "1")))
        value = yyjson_mut_bool(drafts, *text == '1');
    return json_from_draft(arena, value && !is_textual ? value : draft_text(drafts, text));
}

static bool is_among(Arena *arena, const char *word, const char *choices)
{
    Names words = split(arena, choices, " ");
    FOR_EACH (choice, words)
        if (equals_in_any_case(*choice, word))
            return true;
    return false;
}

// What the value should have been, or NULL if it suits the name.
static const char *unsuitable(Arena *arena, const Expression *expression, LookupType type)
{
    uint64_t parts[MOST_VERSION_PARTS];
    bool is_number = yyjson_is_num(expression->value), has_order = asks_for_order(expression);
    bool is_version = parse_version(expression->text, parts);
    if (type.choices)
        return is_among(arena, expression->text, type.choices) && !has_order
                   ? NULL
                   : arena_printf(arena, "= or != with one of: %s", type.choices);
    switch (type.type) {
    case TYPE_BOOL:
        return has_order || !yyjson_is_bool(expression->value) ? "= or != with true or false" : NULL;
    case TYPE_NUMBER:
        return is_number ? NULL : "a number, such as 96 or 16GiB";
    case TYPE_PACKED_VERSION:
        return yyjson_is_uint(expression->value) && !strchr(expression->text, '.')
                   ? NULL
                   : "the packed number; without its struct, the name takes a version";
    case TYPE_VERSION:
        return is_version ? NULL : "a version, such as 1.3 or 535.100";
    case TYPE_NAME:
        if (is_number || find_enumerant(type.enumeration, expression->text))
            return NULL;
        return arena_printf(arena, "a name from %s", type.enumeration->name);
    case TYPE_EXTENSION:
        return is_number || (!has_order && yyjson_is_bool(expression->value)) ? NULL
                                                                              : "a revision, true or false";
    case TYPE_STRUCT:
        return "no value; name one of its members";
    default:
        return has_order && !is_number && !is_version ? "= or != with text" : NULL;
    }
}

static char *trimmed(Arena *arena, const char *text, size_t length)
{
    for (; length && isspace((unsigned char)*text); length--)
        text++;
    while (length && isspace((unsigned char)text[length - 1]))
        length--;
    return arena_strndup(arena, text, length);
}

static bool parse_comparison(Arena *arena, Expression *expression, const char *name, const char *rest,
                             Error *error)
{
    for (size_t i = 0; i < COUNT_OF(OPERATORS) && !expression->accepted; i++)
        if (starts_with(rest, OPERATORS[i].symbol)) {
            rest += strlen(OPERATORS[i].symbol);
            expression->accepted = OPERATORS[i].accepted;
            expression->relation = OPERATORS[i].relation;
        }
    expression->text = trimmed(arena, rest, strlen(rest));
    if (!expression->accepted || (*expression->text && strchr("<>=", *expression->text)))
        return fail(error, "the operators are =, !=, <, <=, > and >=");
    if (!*expression->text)
        return fail(error, "a value must follow the operator");
    LookupType type = expression->type;
    expression->value = parse_value(arena, expression->text, type.type);
    const char *wanted = unsuitable(arena, expression, type);
    return !wanted || fail(error, "`%s` takes %s", name, wanted);
}

static const char *name_in_expression(Arena *arena, const char *text)
{
    return trimmed(arena, text, strcspn(text, OPERATOR_CHARACTERS));
}

const Expression *parse_expression(Arena *arena, const char *text, Json *report, Error *error)
{
    Expression *expression = ARENA_NEW(arena, Expression);
    size_t name_length = strcspn(text, OPERATOR_CHARACTERS);
    const char *name = name_in_expression(arena, text);
    Error cause;
    expression->relation = "exactly";
    expression->value = json_parse(arena, "true", strlen("true"));
    expression->lookup = lookup_resolve(arena, name, report, &cause);
    if (expression->lookup)
        expression->type = lookup_type(expression->lookup);
    if (expression->lookup &&
        (!text[name_length] || parse_comparison(arena, expression, name, text + name_length, &cause)))
        return expression;
    fail(error, "--require '%.200s': %s", text, cause.message);
    return NULL;
}

bool are_basic_expressions(Arena *arena, Names texts)
{
    Names names = {0};
    FOR_EACH (text, texts)
        PUSH(arena, names, name_in_expression(arena, *text));
    return are_basic_names(arena, names);
}

// From an operator and a value as they were written to a Criterion, or to a message that says what the name
// takes.
#include <ctype.h>
#include <errno.h>

#include "model/versions.h"
#include "query/criterion.h"
#include "query/steps.h"

// Longer symbols come before those that begin them.
static const Operator OPERATORS[] = {
    {">=", "at least", ORDER_GREATER | ORDER_EQUAL},
    {"<=", "at most", ORDER_LESS | ORDER_EQUAL},
    {"!=", "other than", ORDER_LESS | ORDER_GREATER},
    {"!~", "text without", ORDER_LESS | ORDER_GREATER, true},
    {"==", "exactly", ORDER_EQUAL},
    {"=", "exactly", ORDER_EQUAL},
    {"~", "text with", ORDER_EQUAL, true},
    {">", "more than", ORDER_GREATER},
    {"<", "less than", ORDER_LESS},
};

const SizeUnit SIZE_UNITS[] = {
    {"B", 1},
    {"kB", 1000},
    {"MB", 1000000},
    {"GB", 1000000000},
    {"TB", 1000000000000},
    {"KiB", 1ULL << 10},
    {"MiB", 1ULL << 20},
    {"GiB", 1ULL << 30},
    {"TiB", 1ULL << 40},
    {0},
};

const Operator *operator_at(const char *text)
{
    for (size_t i = 0; i < COUNT_OF(OPERATORS); i++)
        if (starts_with(text, OPERATORS[i].symbol))
            return &OPERATORS[i];
    return NULL;
}

const Operator *opposite_operator(const Operator *given)
{
    const Operator *found = OPERATORS;
    while (found->accepted != (given->accepted ^ ANY_ORDER) || found->takes_part != given->takes_part)
        found++;
    return found;
}

bool asks_for_order(const Operator *comparator)
{
    return !(comparator->accepted & ORDER_LESS) != !(comparator->accepted & ORDER_GREATER);
}

bool asks_for_difference(const Operator *comparator)
{
    return comparator && comparator->accepted == (ORDER_LESS | ORDER_GREATER);
}

// 0 for what is no unit.
static uint64_t unit_size(const char *name)
{
    const SizeUnit *unit = SIZE_UNITS;
    while (*name && unit->name && !equals_in_any_case(unit->name, name))
        unit++;
    return unit->bytes;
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

static void name_values(Arena *arena, const Lookup *lookup, Criterion *criterion)
{
    FOR_EACH (end, lookup->location.ends) {
        const EnumInfo *enumeration = end->member ? end->member->enumeration : NULL;
        criterion->is_float |= end->member && end->member->kind == MEMBER_FLOAT;
        for (size_t i = 0; enumeration && i < enumeration->count; i++) {
            const char *name = enumeration->values[i].name;
            if (criterion->comparator->takes_part ? contains_in_any_case(name, criterion->text)
                                                  : names_enumerant(criterion->text, name)) {
                PUSH(arena, criterion->named, {enumeration, &enumeration->values[i]});
                break;
            }
        }
    }
}

// The first few, without the words that all begin with.
static const char *enumerant_examples(Arena *arena, const EnumInfo *enumeration)
{
    enum { MOST_EXAMPLES = 12 };
    const char *first = enumeration->count ? enumeration->values[0].name : "";
    size_t common = strlen(first);
    for (size_t i = 0; i < enumeration->count; i++)
        while (common &&
               (first[common - 1] != '_' || strncmp(first, enumeration->values[i].name, common) != 0))
            common--;
    Names examples = {0};
    for (size_t i = 0; i < enumeration->count && i < MOST_EXAMPLES; i++)
        PUSH(arena, examples, enumeration->values[i].name + common);
    return join(arena, examples, ", ");
}

// The functions named …_wanted give what the value should have been, or NULL if it suits the name.
static const char *choice_wanted(Arena *arena, const Criterion *criterion, Names choices)
{
    FOR_EACH (choice, choices)
        if (!asks_for_order(criterion->comparator) &&
            (criterion->comparator->takes_part ? contains_in_any_case : equals_in_any_case)(*choice,
                                                                                            criterion->text))
            return NULL;
    return arena_printf(arena, "= or != with one of: %s; or ~ with a part of one",
                        join(arena, choices, ", "));
}

// Whoever writes vramBytes>=16 or >=8000 means GiB or MiB, and as bytes every card would pass.
static const char *unit_wanted(const Criterion *criterion, const Lookup *lookup)
{
    enum { SMALLEST_MEMORY = 1 << 20 };
    bool is_memory = matches_glob(lookup->path, "summary.*Bytes") ||
                     (lookup->location.reads == READS_MEMORY && ends_with(lookup->path, "size"));
    double number = yyjson_get_num(criterion->value);
    return is_memory && number > 1 && number < SMALLEST_MEMORY && !strpbrk(criterion->text, "bB")
               ? "bytes, and no GPU has so few; add a unit, as in 16GiB or 8000MiB"
               : NULL;
}

static const char *type_wanted(Arena *arena, const Criterion *criterion, LookupType type)
{
    uint64_t parts[MOST_VERSION_PARTS];
    bool has_order = asks_for_order(criterion->comparator);
    bool takes_part = criterion->comparator->takes_part;
    bool is_number = !takes_part && yyjson_is_num(criterion->value);
    bool is_truth = !takes_part && !has_order && yyjson_is_bool(criterion->value);
    bool is_version = parse_version(criterion->text, parts);
    switch (type.type) {
    case TYPE_BOOL:
        return is_truth ? NULL : "= or != with true or false";
    case TYPE_NUMBER:
        return is_number ? NULL : "a number, such as 96, 0x10de or 16GiB, after =, !=, <, <=, > or >=";
    case TYPE_PACKED_VERSION:
        return is_number && yyjson_is_uint(criterion->value) && !strchr(criterion->text, '.')
                   ? NULL
                   : "the packed number; without its struct, the name takes a version";
    case TYPE_VERSION:
        return is_version || takes_part ? NULL : "a version, such as 1.3 or 535.100";
    case TYPE_NAME:
        return is_number || criterion->named.count
                   ? NULL
                   : arena_printf(arena, "a name from %s, such as %s", type.enumeration->name,
                                  enumerant_examples(arena, type.enumeration));
    case TYPE_EXTENSION:
        return is_number || is_truth ? NULL : "a revision, true or false";
    case TYPE_STRUCT:
        return "no value; name one of its members, which `capsdump get` shows";
    default:
        return has_order && !is_number && !is_version ? "= or != with text, or ~ for a part of it" : NULL;
    }
}

bool make_criterion(Arena *arena, const Lookup *lookup, const char *name, const Operator *comparator,
                    const char *text, Criterion *criterion, Error *error)
{
    LookupType type = lookup_type(lookup);
    *criterion = (Criterion){comparator, comparator ? text : "true", .type = type.type};
    ValueType read_as = !comparator ? TYPE_BOOL : comparator->takes_part ? TYPE_TEXT : type.type;
    criterion->value = parse_value(arena, criterion->text, read_as);
    if (!comparator)
        return true;
    name_values(arena, lookup, criterion);
    Names choices = lookup_choices(arena, lookup);
    const char *wanted =
        choices.count ? choice_wanted(arena, criterion, choices) : type_wanted(arena, criterion, type);
    wanted = OR_ELSE(wanted, unit_wanted(criterion, lookup));
    return !wanted || fail(error, "`%s` takes %s", name, wanted);
}

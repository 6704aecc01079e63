// From text to an Expression, by recursive descent:
//     any  = all {"or" all}
//     all  = term {"and" term}
//     term = "not" term | "(" any ")" | NAME "[" any "]" | NAME [OPERATOR VALUE]
#include <ctype.h>

#include "query/expression.h"
#include "query/steps.h"

enum { DEEPEST_NESTING = 32, LONGEST_EXPRESSION = 16384 };
#define SPACES " \t\n\r\f\v"
static const char NO_OPERATOR[] = "the operators are =, !=, <, <=, >, >=, ~ and !~";

typedef struct {
    Arena *arena;
    Json *report;
    const char *at;
    const Lookup *list; // whose rows the names are in, or NULL
    unsigned depth;
    Error *error;
} ExpressionParser;

static const char *after_spaces(const char *text)
{
    return text + strspn(text, SPACES);
}

static bool is_keyword_at(const char *text, const char *keyword)
{
    return starts_with_in_any_case(text, keyword) && strchr(SPACES "()]", text[strlen(keyword)]);
}

static bool take(ExpressionParser *parser, const char *token)
{
    const char *next = after_spaces(parser->at);
    bool is_there = isalpha((unsigned char)*token) ? is_keyword_at(next, token) : starts_with(next, token);
    parser->at = is_there ? next + strlen(token) : parser->at;
    return is_there;
}

// `token` is a closing bracket, or "" for the end.
static bool expect(ExpressionParser *parser, const char *token)
{
    const char *next = after_spaces(parser->at);
    if (*token ? take(parser, token) : !*next)
        return true;
    if (!*next)
        return fail(parser->error, "a `%s` is missing", token);
    if (strchr(")]", *next))
        return fail(parser->error, "this `%c` closes nothing that is open", *next);
    return fail(parser->error, "`and` or `or` must come before `%.40s`", next);
}

// An index in brackets is part of the name; anything else in them is a condition on a row.
static const char *take_name(ExpressionParser *parser)
{
    const char *start = after_spaces(parser->at), *end = start;
    for (;;) {
        end += strcspn(end, SPACES "<>=!~()[]");
        size_t digits = *end == '[' ? strspn(end + 1, "0123456789") : 0;
        if (!digits || end[digits + 1] != ']')
            break;
        end += digits + strlen("[]");
    }
    parser->at = end;
    return arena_strndup(parser->arena, start, (size_t)(end - start));
}

// The quote itself is written twice.
static const char *take_quoted_value(ExpressionParser *parser)
{
    char quote = *parser->at++;
    VECTOR(char) text = {0};
    while (*parser->at) {
        char letter = *parser->at++;
        if (letter == quote && *parser->at != quote) {
            PUSH(parser->arena, text, '\0');
            return text.items;
        }
        parser->at += letter == quote;
        PUSH(parser->arena, text, letter);
    }
    fail(parser->error, "a closing %c is missing", quote);
    return NULL;
}

// Names of GPUs have spaces and brackets, so a value runs to an `and`, an `or`, or a bracket that it did not
// open.
static const char *take_plain_value(ExpressionParser *parser, const Operator *comparator)
{
    const char *start = parser->at, *end = start;
    size_t open = 0;
    bool is_list = false;
    for (const char *at = start; *at && (open || !strchr(")]", *at)); at++) {
        bool is_space = isspace((unsigned char)*at);
        if (!open && is_space && (is_keyword_at(at + 1, "and") || is_keyword_at(at + 1, "or")))
            break;
        open += (size_t)((*at == '(' || *at == '[') - (*at == ')' || *at == ']'));
        is_list |= !open && *at == ',' && !asks_for_order(comparator);
        end = is_space ? end : at + 1;
    }
    parser->at = end;
    const char *text = arena_strndup(parser->arena, start, (size_t)(end - start));
    // Taken as plain text, a list or a pattern would match nothing, and so != would pass every device.
    if (!*text || strchr("<>=", *text))
        fail(parser->error, "%s", *text ? NO_OPERATOR : "a value must follow the operator");
    else if (open || is_list || strpbrk(text, "<>=&|"))
        fail(parser->error, "join conditions with `and` or `or`; if `%.40s` is one value, put it in quotes",
             text);
    else if (strpbrk(text, "*?"))
        fail(parser->error,
             "there are no patterns, but ~ finds a part of a text; if `%.40s` is meant as it stands, put it "
             "in quotes",
             text);
    else
        return text;
    return NULL;
}

static bool parse_comparison(ExpressionParser *parser, Expression *made, const char *name)
{
    const char *next = after_spaces(parser->at), *value = NULL;
    const Operator *comparator = operator_at(next);
    if (!comparator && *next == '!')
        return fail(parser->error, "%s", NO_OPERATOR);
    if (comparator) {
        parser->at = after_spaces(next + strlen(comparator->symbol));
        value = *parser->at == '"' || *parser->at == '\'' ? take_quoted_value(parser)
                                                          : take_plain_value(parser, comparator);
        if (comparator->takes_part && equals(value, ""))
            return fail(parser->error, "every text contains the empty one, so %s needs a value",
                        comparator->symbol);
    }
    // Alone, `tosa` is the headline that the summary prints.
    if (!comparator && made->lookup->kind == LOOKUP_TOSA)
        made->lookup =
            lookup_resolve(parser->arena, "VK_ARM_data_graph_instruction_set_tosa", NULL, parser->error);
    return made->lookup && (!comparator || value) &&
           make_criterion(parser->arena, made->lookup, name, comparator, value, &made->criterion,
                          parser->error);
}

static const Expression *parse_any(ExpressionParser *parser);

static bool add_operand(ExpressionParser *parser, Expression *made, const Expression *operand)
{
    if (operand && made->kind == EXPRESSION_AND && operand->kind == EXPRESSION_AND)
        FOR_EACH (inner, operand->operands)
            PUSH(parser->arena, made->operands, *inner);
    else if (operand)
        PUSH(parser->arena, made->operands, operand);
    return operand;
}

static bool parse_row_condition(ExpressionParser *parser, Expression *made, const char *name)
{
    if (made->lookup->kind == LOOKUP_TOSA)
        made->lookup = lookup_resolve(parser->arena, "tosaProfiles", NULL, parser->error);
    if (!made->lookup)
        return false;
    ValueType type = lookup_type(made->lookup).type;
    if (type != TYPE_STRUCT && type != TYPE_ANY)
        return fail(parser->error, "`%s` is no list of rows", name);
    const Lookup *outer = parser->list;
    made->kind = EXPRESSION_ROW;
    parser->list = made->lookup;
    bool is_whole = add_operand(parser, made, parse_any(parser)) && expect(parser, "]");
    parser->list = outer;
    if (is_whole)
        made->criterion.value = json_from_draft(
            parser->arena, draft_text(draft_store_new(parser->arena), made->operands.items[0]->text));
    return is_whole;
}

static bool parse_named(ExpressionParser *parser, Expression *made)
{
    const char *name = take_name(parser);
    if (!*name && *parser->at == '!' && !operator_at(parser->at))
        return fail(parser->error, "write `not` in place of `!`");
    if ((!*name && !operator_at(parser->at)) || is_keyword_at(name, "and") || is_keyword_at(name, "or"))
        return fail(parser->error, "a condition is missing");
    made->lookup = parser->list ? lookup_resolve_in_row(parser->arena, parser->list, name, parser->error)
                                : lookup_resolve(parser->arena, name, parser->report, parser->error);
    return made->lookup && (take(parser, "[") ? parse_row_condition : parse_comparison)(parser, made, name);
}

static const Expression *with_text(const ExpressionParser *parser, Expression *made, const char *start)
{
    made->text = arena_strndup(parser->arena, start, (size_t)(parser->at - start));
    return made;
}

static const Expression *parse_term(ExpressionParser *parser)
{
    if (parser->depth > DEEPEST_NESTING) {
        fail(parser->error, "it is nested deeper than the limit of %d", DEEPEST_NESTING);
        return NULL;
    }
    parser->depth++;
    const char *start = after_spaces(parser->at);
    Expression *made = ARENA_NEW(parser->arena, Expression);
    const Expression *term = NULL;
    if (take(parser, "(")) {
        term = parse_any(parser);
        term = term && expect(parser, ")") ? term : NULL;
    } else if (take(parser, "not")) {
        made->kind = EXPRESSION_NOT;
        term = add_operand(parser, made, parse_term(parser)) ? with_text(parser, made, start) : NULL;
    } else if (parse_named(parser, made)) {
        term = with_text(parser, made, start);
    }
    parser->depth--;
    return term;
}

static const Expression *parse_series(ExpressionParser *parser, Expression series, const char *keyword,
                                      const Expression *(*parse_operand)(ExpressionParser *parser))
{
    const char *start = after_spaces(parser->at);
    do {
        if (!add_operand(parser, &series, parse_operand(parser)))
            return NULL;
    } while (take(parser, keyword));
    return series.operands.count == 1
               ? series.operands.items[0]
               : with_text(parser, arena_copy(parser->arena, &series, sizeof series), start);
}

static const Expression *parse_all(ExpressionParser *parser)
{
    return parse_series(parser, (Expression){EXPRESSION_AND}, "and", parse_term);
}

static const Expression *parse_any(ExpressionParser *parser)
{
    return parse_series(parser, (Expression){EXPRESSION_OR}, "or", parse_all);
}

const Expression *parse_expression(Arena *arena, const char *text, Json *report, Error *error)
{
    Error cause;
    ExpressionParser parser = {arena, report, text, .error = &cause};
    bool fits = strlen(text) <= LONGEST_EXPRESSION ||
                fail(&cause, "it is longer than the limit of %d characters", LONGEST_EXPRESSION);
    const Expression *expression = fits ? parse_any(&parser) : NULL;
    if (expression && expect(&parser, ""))
        return expression;
    fail(error, "'%.200s': %s", text, cause.message);
    return NULL;
}

const Expression *parse_expressions(Arena *arena, Names texts, Json *report, Error *error)
{
    Expression *all = ARENA_NEW(arena, Expression);
    *all = (Expression){EXPRESSION_AND, join(arena, texts, " and ")};
    FOR_EACH (text, texts)
        if (!add_operand(&(ExpressionParser){arena}, all, parse_expression(arena, *text, report, error)))
            return NULL;
    return all;
}

const char *quoted_value(Arena *arena, const char *text)
{
    char *quoted = arena_zeroed(arena, 2 * strlen(text) + sizeof "\"\""), *end = quoted;
    for (*end++ = '"'; *text; *end++ = *text++)
        if (*text == '"')
            *end++ = '"';
    *end = '"';
    return quoted;
}

bool are_basic_expressions(Arena *arena, Names texts)
{
    const Expression *all = parse_expressions(arena, texts, NULL, &(Error){0});
    return all && is_basic_footprint(expression_footprint(all));
}

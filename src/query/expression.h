// What --require and --where take. docs/expressions.md has the grammar.
// An expression is read-only once parsed, so threads may share it.
#pragma once

#include "query/criterion.h"
#include "query/unmet.h"

typedef struct Expression Expression;

struct Expression {
    enum {
        EXPRESSION_COMPARISON, // `lookup` meets `criterion`
        EXPRESSION_ROW, // some row of the list `lookup` meets the one operand, whose text is in `criterion`
        EXPRESSION_NOT,
        EXPRESSION_AND, // no operand is an AND itself
        EXPRESSION_OR,
    } kind;
    const char *text; // as written
    const Lookup *lookup;
    Criterion criterion;
    VECTOR(const Expression *) operands;
};

// NULL, with the quoted text and the cause in `error`, for bad grammar, a misspelt name, or a value that does
// not suit its name. `report` is as for lookup_resolve.
const Expression *parse_expression(Arena *arena, const char *text, Json *report, Error *error);
// All of the texts, joined by `and`.
const Expression *parse_expressions(Arena *arena, Names texts, Json *report, Error *error);
// Any text, in quotes, to stand after an operator.
const char *quoted_value(Arena *arena, const char *text);

Footprint expression_footprint(const Expression *expression);
// Whether all that they name is basic, as are_basic_names has it.
bool are_basic_expressions(Arena *arena, Names texts);

Verdict expression_verdict(Arena *arena, const Expression *expression, const DeviceView *view);
// Also adds an entry to `unmet` for each operand of its outermost `and` that does not pass, failures first.
Verdict explain_expression(Arena *arena, const Expression *expression, const DeviceView *view,
                           UnmetList *unmet);

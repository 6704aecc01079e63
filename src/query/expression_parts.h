// What the parser and the evaluator of --require share.
#pragma once

#include "query/expression.h"
#include "query/lookup.h"

// How a device's value may stand to the wanted one.
enum { ORDER_LESS = 1 << 0, ORDER_EQUAL = 1 << 1, ORDER_GREATER = 1 << 2 };

struct Expression {
    const Lookup *lookup;
    LookupType type;
    unsigned accepted;    // ORDER bits; 0 for a bare name
    const char *relation; // the operator in words
    const char *text;     // the value as written
    Json *value;          // it as a boolean or a number, if it is one; else as text
};

static inline bool asks_for_order(const Expression *expression)
{
    return !(expression->accepted & ORDER_LESS) != !(expression->accepted & ORDER_GREATER);
}

// Whether `text` is the enumerant's name, an alias, or its last words: COMPUTE for VK_QUEUE_COMPUTE_BIT.
bool names_enumerant(const char *text, const char *enumerant);
// The first value of the enumeration that `text` names, or NULL.
const Enumerant *find_enumerant(const EnumInfo *enumeration, const char *text);

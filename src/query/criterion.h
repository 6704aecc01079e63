// An operator with its value, such as `>=16GiB`, and whether one value of a report meets it.
#pragma once

#include "model/limit.h"
#include "query/lookup.h"

// How a device's value may stand to the wanted one.
enum { ORDER_LESS = 1 << 0, ORDER_EQUAL = 1 << 1, ORDER_GREATER = 1 << 2, ANY_ORDER = (1 << 3) - 1 };

typedef struct {
    const char *symbol, *relation; // the latter in words
    unsigned accepted;             // ORDER bits
    bool takes_part;               // text that contains the value counts as equal
} Operator;

// The one that `text` begins with, or NULL.
const Operator *operator_at(const char *text);
const Operator *opposite_operator(const Operator *given);
// <, <=, > and >=.
bool asks_for_order(const Operator *comparator);
// != and !~. False for NULL.
bool asks_for_difference(const Operator *comparator);

// What the value's text names in one of the enumerations that the name may have.
typedef struct {
    const EnumInfo *enumeration;
    const Enumerant *enumerant;
} NamedValue;

typedef struct {
    const Operator *comparator; // NULL for a bare name
    const char *text;           // the value as written
    Json *value;                // it as a boolean or a number, if it is one; else as text
    ValueType type;             // of the name
    bool is_float;
    VECTOR(NamedValue) named;
} Criterion;

// Fails if the value does not suit the name. Without `comparator` there is no `text` either.
bool make_criterion(Arena *arena, const Lookup *lookup, const char *name, const Operator *comparator,
                    const char *text, Criterion *criterion, Error *error);
Verdict criterion_verdict(const Criterion *criterion, Precision precision, Reading actual);
// For a number that is only known to be `least` or more.
Verdict criterion_verdict_from(const Criterion *criterion, Json *least);
// Whether = or != finds the text unequal only because the value is no more than a part of it.
bool is_only_part_of(const Criterion *criterion, Json *actual);

// Whether `text` is the enumerant's name, an alias, or its last words: COMPUTE for VK_QUEUE_COMPUTE_BIT.
bool names_enumerant(const char *text, const char *enumerant);

typedef struct {
    const char *name; // in any letter case
    uint64_t bytes;
} SizeUnit;

extern const SizeUnit SIZE_UNITS[]; // ends with a NULL name

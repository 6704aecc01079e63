// What --require takes: a name, or a name compared with a value. docs/checking.md has the grammar.
#pragma once

#include "query/check.h"

typedef struct Expression Expression;

// NULL, with the cause in `error`, if the name is misspelt or the value does not suit it.
// `report` is as for lookup_resolve.
const Expression *parse_expression(Arena *arena, const char *text, Json *report, Error *error);
// Whether all that they name is basic, as are_basic_names has it.
bool are_basic_expressions(Arena *arena, Names texts);
Footprint expression_footprint(const Expression *expression);
Verdict expression_verdict(Arena *arena, const Expression *expression, const DeviceView *view);
// The verdict may also be a pass.
Unmet check_expression(Arena *arena, const Expression *expression, const DeviceView *view);

enum { MOST_VERSION_PARTS = 6 };

// The numbers of such as "535.104.05", and how many they are; 0 for any other text, or NULL.
size_t parse_version(const char *text, uint64_t parts[MOST_VERSION_PARTS]);

// Why a name is refused, and what to write in its place. Each function gives false once it has set `error`.
#pragma once

#include "query/lookup.h"

bool check_name_syntax(Arena *arena, const char *name, Error *error);
// The registry has no say in the keys of the host and the drivers, so only the report can show that one is
// mistyped.
bool check_machine_keys(Arena *arena, const Lookup *lookup, Json *report, Error *error);

// Suggests the nearest of `words`. `where` follows "nothing" in the message.
bool fail_as_unknown_name(Arena *arena, const char *name, Names words, const char *where, Error *error);
bool fail_as_ambiguous_name(Arena *arena, const char *name, Locations ties, Error *error);

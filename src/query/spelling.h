// Which names a mistyped one may have meant.
#pragma once

#include "base/vector.h"

// The registry's names and members, the headlines, the probes, and the report's own keys.
Names known_words(Arena *arena);
// A few of `words` that are near `name`, the nearest first.
Names nearest_words(Arena *arena, const char *name, Names words);
// Whether a slip of the finger or two turns one into the other.
bool is_typo_of(const char *name, const char *word);
// "; did you mean a or b?", or "" for no names.
const char *did_you_mean(Arena *arena, Names nearest);

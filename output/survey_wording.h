// How a survey's numbers are put for people.
#pragma once

#include "base/json.h"

// With commas between thousands.
const char *grouped_digits(Arena *arena, uint64_t count);
// To a tenth, but never 0% for some or 100% for less than all.
const char *share_text(Arena *arena, uint64_t count, uint64_t total);
// Sentences on what was counted, and on what was left out.
Names counting_sentences(Arena *arena, Json *survey);

// --anonymous. What a field holds, as traits.c gives it, decides what becomes of it.
#pragma once

#include "base/json.h"
#include "model/pseudonyms.h"

// Removes what tells one machine or user from another. Doing so twice changes nothing more.
void report_anonymise(Arena *arena, Draft *report);

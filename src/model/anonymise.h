// --anonymous. What a field holds, as traits.c gives it, decides what becomes of it.
#pragma once

#include "base/error.h"
#include "base/json.h"
#include "model/pseudonyms.h"

// Removes what tells one machine or user from another. Doing so twice changes nothing more.
void report_anonymise(Arena *arena, Draft *report);
// The same for a message, which may quote a problem of the report, or name one of the `files` that were read.
void anonymise_error(Arena *arena, Error *error, Names files);

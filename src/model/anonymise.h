// --anonymous. What a field holds, as traits.c gives it, decides what becomes of it.
#pragma once

#include "base/error.h"
#include "base/json.h"
#include "model/pseudonyms.h"

// Removes what tells one machine or user from another. Doing so twice changes nothing more.
void report_anonymise(Arena *arena, Draft *report);
// The same for one report of many, which share the stand-ins of `all`.
void report_anonymise_among(Arena *arena, Pseudonyms *all, Draft *report);
// The same for a message, which may quote a problem of the report, or name one of the `files` that were read.
void anonymise_error(Arena *arena, Error *error, Names files);
// Why the file at `path` was not read, with `stand_in` for the path that `refusal` begins with.
const char *anonymous_refusal(Arena *arena, const char *refusal, const char *path, const char *stand_in);

// Whether the value under a key is removed whole.
bool key_is_private(const char *key);
// Whether anything may change under a key of a device. All else in a device stays.
bool key_is_sensitive(const char *key);

// With a number after it, in place of a UUID that still has to tell cards apart.
#define UUID_STAND_IN "UUID"
// Whether a part of the text was replaced, so that nothing can be concluded from it. Accepts NULL.
bool holds_stand_in(const char *text);

// In place of somebody's own words.
#define LEFT_OUT "[left out]"

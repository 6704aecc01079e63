// What every public function goes through, so that none depends on the host's locale or ends its process.
#pragma once

#include "base/error.h"
#include "capsdump.h"

// Returns CAPSDUMP_ERROR after filling `error`, or any other status. `scratch` is released afterwards.
typedef capsdump_status (*ApiWork)(Arena *scratch, void *context, Error *error);

capsdump_status call_guarded(ApiWork work, void *context);

// Fills `error`, for `return REFUSE(error, ...)`.
#define REFUSE(error, ...) (fail(error, __VA_ARGS__), CAPSDUMP_ERROR)

// A copy for the host to give to capsdump_free.
char *copy_for_host(const char *text);
// As valid UTF-8, with escapes for control characters.
const char *printable(Arena *arena, const char *text);

// Why something could not be done, in a sentence for the user.
#pragma once

#include <stdbool.h>

#include "base/arena.h"

typedef struct {
    char message[1024]; // may hold text from a file, so it is escaped when printed
} Error;

// Fills `error` and returns false, for `return fail(error, ...)`.
bool fail(Error *error, const char *format, ...) PRINTF_LIKE(2, 3);

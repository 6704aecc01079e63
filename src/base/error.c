#include "base/error.h"

#include <stdio.h>

bool fail(Error *error, const char *format, ...)
{
    Error made; // the values may include the old message
    va_list values;
    va_start(values, format);
    vsnprintf(made.message, sizeof made.message, format, values);
    va_end(values);
    *error = made;
    return false;
}

#include "model/versions.h"

#include <ctype.h>
#include <stdlib.h>

size_t parse_version(const char *text, uint64_t parts[MOST_VERSION_PARTS])
{
    for (size_t count = 0; text && count < MOST_VERSION_PARTS && isdigit((unsigned char)*text);) {
        char *end;
        parts[count++] = strtoull(text, &end, 10);
        if (*end != '.')
            return *end ? 0 : count;
        text = end + 1;
    }
    return 0;
}

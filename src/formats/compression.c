#include "formats/compression.h"

#include <string.h>

size_t length_without_compression(const char *path)
{
    return strlen(path);
}

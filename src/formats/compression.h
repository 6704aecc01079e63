// Compressed output, which a file's name asks for.
#pragma once

#include <stddef.h>

// The length of the path without an ending that names a compression.
size_t length_without_compression(const char *path);

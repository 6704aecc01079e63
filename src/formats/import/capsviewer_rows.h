// CapsViewer gives extensions' features and properties as rows of {extension, name, value}, with no struct.
#pragma once

#include "formats/import/structs.h"

// Finds each row's struct through the registry. `value_key` is what these rows call their value.
void chain_add_rows(Import *import, Chain *chain, Json *rows, const char *value_key);

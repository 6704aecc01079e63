// Turns one block of `capabilities` into conditions.
#pragma once

#include "formats/requirements/file.h"
#include "model/requirements.h"

// `name` is the block's key in the file.
bool load_block(const RequirementFile *file, const char *name, Json *contents, CapabilityBlock *block);

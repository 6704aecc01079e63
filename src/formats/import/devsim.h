// The layout of LunarG's Device Simulation layer, which `vulkaninfo --json` wrote until 2022.
#pragma once

#include "formats/import/import.h"

bool import_devsim(Import *import, Json *root, Error *error);

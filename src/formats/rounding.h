// jq 1.6, Node and others read every number as a double, which rounds integers above 53 bits.
#pragma once

#include "base/json.h"

// If the report has been through such a program, a copy that says so in `source.loses` and in a note, and in
// which those numbers are integers again. Else the report itself.
Json *with_rounding_recorded(Arena *arena, Json *report);

// The ways in which vulkaninfo has spelled one value, turned into those that coerce_scalar takes.
#pragma once

#include "formats/vulkaninfo/printout.h"

// With or without "VK_". NULL if it is no value of that type.
const Enumerant *printed_enumerant(const EnumInfo *type, const char *name);
// What stands after "=", or on a line of a list. It may change `text`.
Draft *printed_scalar(Printout *printout, const MemberInfo *member, char *text);

// The bit of a name in a list of flags. `known` is NULL if the registry lacks the name, which is then noted.
uint64_t bits_of_printed_name(Printout *printout, const EnumInfo *type, const Enumerant *known,
                              const char *name);
// Adds to the Printout's `bits`.
void record_printed_bits(Printout *printout, const EnumInfo *type, uint64_t bits);

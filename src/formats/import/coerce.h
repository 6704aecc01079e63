// Other tools spell one value in many ways. The registry's type decides what it means, never its looks.
#pragma once

#include "formats/import/import.h"

// From a number, or decimal or hex text. A negative one is the same bits of so many bytes, read as unsigned.
bool coerce_unsigned(Json *value, size_t size, uint64_t *number);
// One element of a member that is no struct, as the report spells it. NULL if it makes no sense.
Draft *coerce_scalar(Import *import, const MemberInfo *member, Json *value);

// From the bytes that a driver wrote to the report's values.
#pragma once

#include "worker/buffers.h"

// One element of an output, with all that is chained to it.
Draft *decode_element(const Buffers *buffers, const MemberInfo *element, const uint8_t *bytes);

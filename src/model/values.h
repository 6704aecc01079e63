// How the report spells Vulkan's values. Capture and the importers share it.
#pragma once

#include "base/json.h"
#include "registry.h"

// Its name, or its number if the registry has none.
Draft *draft_enum(DraftStore *drafts, const EnumInfo *enumeration, int64_t value);
// The names of the set bits from the lowest, then any unknown bits as one "0x…".
Draft *draft_flags(DraftStore *drafts, const EnumInfo *enumeration, uint64_t bits);
// Lower-case hex; 16 bytes are grouped as a UUID.
Draft *draft_bytes(DraftStore *drafts, const uint8_t *bytes, size_t count);

// The way back. Reads the next byte of what draft_bytes wrote, and moves `hex` past it. False at the end.
bool take_hex_byte(const char **hex, uint8_t *byte);
// The bits of a list of flags, or of one name, number or boolean.
uint64_t bits_of(Json *value);
uint64_t draft_bits(Draft *value);

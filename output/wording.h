// How a report's values are put for people.
#pragma once

#include "base/json.h"
#include "base/vector.h"

// An enumerant or flag without `prefix`, _BIT and its vendor: VK_QUEUE_VIDEO_DECODE_BIT_KHR gives
// "video decode". A list gives each of them, and any other value its value_text.
const char *plain_words(Arena *arena, Json *value, const char *prefix);

// The names of the members that count bytes.
Names byte_members(Arena *arena);

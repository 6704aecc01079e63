// Files in Khronos's Vulkan Profiles schema.
#pragma once

#include "audit/capabilities.h"
#include "printer.h"

// The report's first GPU as a profile; with none, its first software renderer.
void render_profile(Printer *printer, Json *report);

// A file with one profile, for render_json. `label` is any text; the profile's name is made from it.
Json *profile_document(Arena *arena, const char *label, const char *description, Capabilities capabilities);

// A device's `formats`. One with empty flags is unsupported; one that is absent was never asked about.
#pragma once

#include "formats/import/structs.h"

typedef struct {
    const EnumInfo *enumeration;
    Chain *chains; // one for each of its values
} Formats;

// Whether a tool that lists only supported formats asked about this one. `lists_sibling`: whether the
// file has another format from the same extension.
typedef bool WasAsked(int64_t format, bool lists_sibling);

enum { LAST_VULKAN_1_0_FORMAT = VK_FORMAT_ASTC_12x12_SRGB_BLOCK };

Formats formats_begin(Import *import);
// Where to add the structs of one of `enumeration`'s values.
Chain *formats_chain(Formats formats, const Enumerant *format);
// Sets the device's `formats`, unless none was added. `was_asked` is NULL for a tool that lists them all.
void formats_finish(Import *import, Formats formats, WasAsked *was_asked);

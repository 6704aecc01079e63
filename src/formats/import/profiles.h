// A device in the Vulkan Profiles schema: what vulkaninfo's files and gpuinfo.org's exports share.
#pragma once

#include "formats/import/formats.h"

// The digits that both keep of a float.
enum { PROFILE_FLOAT_DIGITS = 6 };

// The profile that names and dates the device.
Json *first_profile(Json *root);
// Reads every block of `capabilities` into the device, and the file's date into `source.date`.
bool import_profile_device(Import *import, Json *root, WasAsked *was_asked, Error *error);
// The same for one block that another reader has put together.
void import_profile_block(Import *import, Json *block);
// From a version in two, three or four parts: 101.2079, 26.0.6 or 580.178.4.0. False for other text.
bool pack_dotted_version(Arena *arena, const char *text, uint32_t *packed);
// Reads a block's `videoProfiles` into the device's `queries`.
void import_video_profiles(Import *import, Json *video_profiles);
// Fills `source.loses`, given the export's `$schema`.
void record_gpuinfo_losses(Import *import, const char *schema);

// A device in the Vulkan Profiles schema: what vulkaninfo's files and gpuinfo.org's exports share.
#pragma once

#include "formats/import/formats.h"

// The digits that both keep of a float.
enum { PROFILE_FLOAT_DIGITS = 6 };

// The profile that names and dates the device.
Json *first_profile(Json *root);
// Reads every block of `capabilities` into the device, and the file's date into `source.date`.
bool import_profile_device(Import *import, Json *root, WasAsked *was_asked, Error *error);
// Reads a block's `videoProfiles` into the device's `queries`.
void import_video_profiles(Import *import, Json *video_profiles);
// Fills `source.loses`, given the export's `$schema`.
void record_gpuinfo_losses(Import *import, const char *schema);

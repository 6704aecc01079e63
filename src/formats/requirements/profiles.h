// src/formats/requirements/ reads Vulkan Profiles files. docs/checking.md says what they may hold.
#pragma once

#include "formats/json_file.h"
#include "model/requirements.h"

typedef VECTOR(FileBytes) FileBytesList;

typedef struct {
    Names files;             // paths, or names of installed profiles; one may inherit from any other
    FileBytesList documents; // more files, in memory
    Names chosen;            // the profiles to give; none means all
} ProfileRequest;

bool read_vulkan_profiles(Arena *arena, ProfileRequest request, VulkanProfiles *profiles, Error *error);

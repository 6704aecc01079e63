// What Khronos's generator takes of a video profile. It goes by vk.xml's `videocodecs`, which lists less than
// a driver may answer.
#pragma once

#include "base/json.h"
#include "registry.h"

// The codec of a spelled `profile`. NULL if the generator would stop at it, or `sources` lack its structs.
const VideoCodec *codec_for_generator(const SourceSet *sources, Draft *profile);
// Whether Vulkan demands this struct in every query of the codec's capabilities.
bool is_always_chained(const VideoCodec *codec, const char *name);

// A profile's capabilities, or one of its formats.
typedef struct {
    const VideoCodec *codec; // NULL expects nothing
    Json *capabilities;
    Json *format; // NULL for the capabilities themselves
} VideoPart;

// Whether the generator allows a struct of this name there.
bool generator_expects(VideoPart part, const char *name);

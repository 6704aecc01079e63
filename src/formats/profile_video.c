#include "formats/profile_video.h"

#include "base/strings.h"
#include "model/video_profiles.h"

static const char INFO[] = "VkVideoProfileInfoKHR", FORMAT[] = "VkVideoFormatPropertiesKHR";

static bool is_one_bit(Draft *flags)
{
    const Enumerant *bit = registry_enumerant(yyjson_mut_get_str(yyjson_mut_arr_get_first(flags)));
    return yyjson_mut_arr_size(flags) == 1 && bit && bit->value;
}

// The generator makes a name of these, such as "4:2:0 10-bit".
static bool has_one_pixel_layout(Draft *info)
{
    Draft *subsampling = DRAFT_AT(info, "chromaSubsampling"), *chroma = DRAFT_AT(info, "chromaBitDepth");
    bool is_monochrome = draft_has_string(subsampling, "VK_VIDEO_CHROMA_SUBSAMPLING_MONOCHROME_BIT_KHR");
    return is_one_bit(subsampling) && is_one_bit(DRAFT_AT(info, "lumaBitDepth")) &&
           (is_one_bit(chroma) || (is_monochrome && !yyjson_mut_arr_size(chroma)));
}

static bool is_defined(const SourceSet *sources, const char *name)
{
    return is_provided(sources, registry_struct(name)->providers);
}

const VideoCodec *codec_for_generator(const SourceSet *sources, Draft *profile)
{
    Draft *info = DRAFT_AT(profile, INFO);
    const VideoCodec *codec = video_codec_of(info);
    bool is_taken = codec && video_profile_name(codec, profile) && has_one_pixel_layout(info) &&
                    yyjson_mut_obj_size(profile) == 2 && // that struct and the codec's
                    is_defined(sources, INFO) && is_defined(sources, codec->profile_struct) &&
                    is_defined(sources, codec->capabilities[0]);
    return is_taken ? codec : NULL;
}

// The first is that of decoding or encoding. The codec's own is named after its profile struct.
bool is_always_chained(const VideoCodec *codec, const char *name)
{
    size_t stem = strlen(codec->profile_struct) - strlen("ProfileInfoKHR");
    return equals(name, codec->capabilities[0]) ||
           (strncmp(name, codec->profile_struct, stem) == 0 && starts_with(name + stem, "Capabilities"));
}

static bool is_listed(const char *const *names, const char *name)
{
    while (*names && !equals(*names, name))
        names++;
    return *names;
}

static bool has_use(VideoPart part, const VideoFormatUse *use)
{
    return json_has_string(JSON_AT(part.format, FORMAT, "imageUsageFlags"), use->usage) &&
           (!use->needed_struct ||
            json_has_string(JSON_AT(part.capabilities, use->needed_struct, use->needed_member),
                            use->needed_flag));
}

// A format needs a use, and each of its uses must list the struct.
static bool describes_format(VideoPart part, const char *name)
{
    bool has_any = false;
    for (const VideoFormatUse *use = part.codec->format_uses; use->name; use++) {
        if (!has_use(part, use))
            continue;
        if (!equals(name, FORMAT) && !is_listed(use->properties, name))
            return false;
        has_any = true;
    }
    return has_any;
}

bool generator_expects(VideoPart part, const char *name)
{
    if (!part.codec)
        return false;
    if (part.format)
        return describes_format(part, name);
    return equals(name, "VkVideoCapabilitiesKHR") || is_listed(part.codec->capabilities, name);
}

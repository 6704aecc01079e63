// Inputs and chains of the video queries, from the registry's codecs.
#include "base/strings.h"
#include "worker/inputs.h"

enum { MOST_QUALITY_LEVELS = 64 };

static bool some_queue_has(const Session *session, const char *operation)
{
    DRAFT_EACH (family, earlier_answer(session, QUERY_QUEUE_FAMILIES))
        if (draft_has_string(DRAFT_AT(family, "VkQueueFamilyVideoPropertiesKHR", "videoCodecOperations"),
                             operation))
            return true;
    return false;
}

static Draft *draft_profile(Session *session, const VideoCodec *codec, const VideoProfile *profile)
{
    Draft *input = yyjson_mut_obj(session->drafts);
    set_named(session, input, "codec", codec->name, false);
    set_named(session, input, "profile", profile->name, false);
    set_named(session, input, "videoCodecOperation", codec->operation, false);
    Draft *settings = add_chained(session, input, codec->profile_struct);
    for (const VideoSetting *setting = profile->settings; setting->member; setting++)
        draft_set(session->drafts, settings, setting->member,
                  registry_enumerant(setting->value)
                      ? yyjson_mut_str(session->drafts, setting->value)
                      : yyjson_mut_bool(session->drafts, equals(setting->value, "VK_TRUE")));
    return input;
}

// Every chroma subsampling with every pair of bit depths. Monochrome has no chroma depth to vary.
static void add_pixel_layouts(Session *session, Draft *inputs, Draft *profile)
{
    Names subsamplings = provided_values(session, registry_enum("VkVideoChromaSubsamplingFlagBitsKHR"));
    Names depths = provided_values(session, registry_enum("VkVideoComponentBitDepthFlagBitsKHR"));
    FOR_EACH (subsampling, subsamplings)
        FOR_EACH (luma, depths)
            FOR_EACH (chroma, depths) {
                if (chroma != luma && strstr(*subsampling, "MONOCHROME"))
                    continue;
                Draft *input = add_input(session, inputs, profile);
                set_named(session, input, "chromaSubsampling", *subsampling, true);
                set_named(session, input, "lumaBitDepth", *luma, true);
                set_named(session, input, "chromaBitDepth", *chroma, true);
            }
}

void video_profiles(Session *session, Draft *inputs)
{
    for (const VideoCodec *codec = registry_video_codecs; codec->name; codec++) {
        if (!provided_value(session, codec->operation) || !some_queue_has(session, codec->operation))
            continue;
        for (const VideoProfile *profile = codec->profiles; profile->name; profile++)
            add_pixel_layouts(session, inputs, draft_profile(session, codec, profile));
    }
}

static const VideoCodec *codec_of(Draft *input)
{
    const VideoCodec *codec = registry_video_codecs;
    while (!equals(codec->name, DRAFT_STRING(input, "codec")))
        codec++;
    return codec;
}

static bool has_use(const Session *session, Draft *capabilities, const VideoFormatUse *use)
{
    return yyjson_mut_is_obj(capabilities) && provided_value(session, use->usage) &&
           (!use->needed_struct ||
            draft_has_string(DRAFT_AT(capabilities, use->needed_struct, use->needed_member),
                             use->needed_flag));
}

static void add_format_use(Session *session, Draft *inputs, Draft *profile, const VideoFormatUse *use)
{
    static const char *const LABELS[] = {"codec", "profile"};
    Draft *input = add_input(session, inputs, NULL);
    Draft *listed = yyjson_mut_val_mut_copy(session->drafts, profile);
    for (size_t i = 0; i < COUNT_OF(LABELS); i++)
        copy_into(session, input, LABELS[i], yyjson_mut_obj_remove_key(listed, LABELS[i]));
    set_named(session, input, "use", use->name, false);
    set_named(session, input, "imageUsage", use->usage, true);
    Draft *list = add_chained(session, input, "VkVideoProfileListInfoKHR");
    draft_append(yyjson_mut_obj_add_arr(session->drafts, list, "pProfiles"), listed);
}

void video_format_uses(Session *session, Draft *inputs)
{
    DRAFT_EACH (row, earlier_answer(session, QUERY_VIDEO_CAPABILITIES))
        for (const VideoFormatUse *use = codec_of(DRAFT_AT(row, "input"))->format_uses; use->name; use++)
            if (has_use(session, DRAFT_AT(row, "output"), use))
                add_format_use(session, inputs, DRAFT_AT(row, "input"), use);
}

void video_quality_levels(Session *session, Draft *inputs)
{
    DRAFT_EACH (row, earlier_answer(session, QUERY_VIDEO_CAPABILITIES)) {
        uint64_t count = DRAFT_UINT(row, "output", "VkVideoEncodeCapabilitiesKHR", "maxQualityLevels");
        for (uint64_t level = 0; level < count && level < MOST_QUALITY_LEVELS; level++)
            yyjson_mut_obj_add_uint(session->drafts, add_input(session, inputs, DRAFT_AT(row, "input")),
                                    "qualityLevel", level);
    }
}

static Names listed(Session *session, const char *const *names)
{
    Names list = {0};
    for (; *names; names++)
        PUSH(session->arena, list, *names);
    return list;
}

// The registry links some structs to their codec by nothing but how their names begin.
static Names add_named_after_codec(Session *session, Names structs, Draft *input, const char *base)
{
    const char *profile = codec_of(input)->profile_struct;
    size_t length = (size_t)(strstr(profile, "ProfileInfo") - profile);
    for (const StructInfo *const *each = registry_struct(base)->extenders; each && *each; each++)
        if (strncmp((*each)->name, profile, length) == 0)
            PUSH(session->arena, structs, (*each)->name);
    return structs;
}

Names video_capability_structs(Session *session, Draft *input)
{
    return add_named_after_codec(session, listed(session, codec_of(input)->capabilities), input,
                                 "VkVideoCapabilitiesKHR");
}

Names video_format_structs(Session *session, Draft *input)
{
    const VideoFormatUse *use = codec_of(input)->format_uses;
    while (!equals(use->name, DRAFT_STRING(input, "use")))
        use++;
    Names structs = listed(session, use->properties);
    PUSH(session->arena, structs, "VkImageCreateFlags2CreateInfoKHR");
    PUSH(session->arena, structs, "VkImageUsageFlags2CreateInfoKHR");
    return structs;
}

Names video_quality_structs(Session *session, Draft *input)
{
    return add_named_after_codec(session, (Names){0}, input, "VkVideoEncodeQualityLevelPropertiesKHR");
}

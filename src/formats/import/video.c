// `videoProfiles`, as the rows that a capture has for the two video queries.
#include "base/strings.h"
#include "formats/import/profiles.h"
#include "model/video_profiles.h"

static Draft *flat_structs(Import *import, const char *head, Json *structs)
{
    Chain chain = chain_begin(registry_struct(head));
    chain_add_named(import, &chain, structs);
    return chain_finish_flat(import, &chain);
}

static Draft *labelled_input(Import *import, const VideoCodec *codec, Draft *profile)
{
    Draft *input = yyjson_mut_obj(import->drafts);
    import_set_text(import, input, "codec", codec->name);
    import_set_text(import, input, "profile", video_profile_name(codec, profile));
    return input;
}

static Draft *capability_input(Import *import, const VideoCodec *codec, Draft *profile)
{
    Draft *input = labelled_input(import, codec, profile);
    DRAFT_EACH_KEY (name, value, profile)
        draft_set(import->drafts, input, name, yyjson_mut_val_mut_copy(import->drafts, value));
    return input;
}

static Draft *format_input(Import *import, const VideoCodec *codec, Draft *profile, const VideoFormatUse *use)
{
    DraftStore *drafts = import->drafts;
    Draft *input = labelled_input(import, codec, profile);
    import_set_text(import, input, "use", use->name);
    yyjson_mut_arr_add_str(drafts, yyjson_mut_obj_add_arr(drafts, input, "imageUsage"), use->usage);
    Draft *list = yyjson_mut_obj_add_obj(drafts, input, "VkVideoProfileListInfoKHR");
    draft_append(yyjson_mut_obj_add_arr(drafts, list, "pProfiles"), yyjson_mut_val_mut_copy(drafts, profile));
    return input;
}

static void add_row(Import *import, Draft *rows, Draft *input, Draft *output)
{
    Draft *row = yyjson_mut_arr_add_obj(import->drafts, rows);
    draft_set(import->drafts, row, "input", input);
    draft_set(import->drafts, row, "output", output);
}

// vulkaninfo's text has a list for each use. Its JSON has one for all, where each format's usage flags say
// where it belongs.
static Draft *formats_for_use(Import *import, Json *formats, const VideoFormatUse *use)
{
    Draft *chosen = yyjson_mut_arr(import->drafts);
    JSON_EACH (structs, JSON_AT(formats, use->name))
        draft_append(chosen, flat_structs(import, "VkVideoFormatPropertiesKHR", structs));
    JSON_EACH (structs, formats) {
        Draft *format = flat_structs(import, "VkVideoFormatPropertiesKHR", structs);
        if (draft_has_string(DRAFT_AT(format, "imageUsageFlags"), use->usage))
            draft_append(chosen, format);
    }
    return chosen;
}

static void add_unknown_rows(Import *import, const VideoCodec *codec, const VideoProfile *profile,
                             Draft *capability_rows, Draft *format_rows)
{
    DraftStore *drafts = import->drafts;
    Draft *input = yyjson_mut_obj(drafts);
    import_set_text(import, input, "codec", codec->name);
    if (profile)
        import_set_text(import, input, "profile", profile->name);
    add_row(import, format_rows, yyjson_mut_val_mut_copy(drafts, input), yyjson_mut_null(drafts));
    import_set_text(import, input, "videoCodecOperation", codec->operation);
    // Without its settings, the row would put every profile of the codec in doubt.
    Draft *own = profile ? yyjson_mut_obj_add_obj(drafts, input, codec->profile_struct) : NULL;
    for (size_t i = 0; profile && profile->settings[i].member; i++)
        import_set_text(import, own, profile->settings[i].member, profile->settings[i].value);
    add_row(import, capability_rows, input, yyjson_mut_null(drafts));
}

// vk.xml has had every other profile for as long as its codec; these came after 1.4.341.
static bool is_late_profile(const VideoCodec *codec, const char *profile)
{
    return starts_with(codec->name, "H.264") &&
           (starts_with(profile, "High 10") || starts_with(profile, "High 4:2:2"));
}

// vulkaninfo leaves out a codec or a profile that is newer than itself, so one row with no answer stands for
// all of its rows.
static void mark_if_unasked(Import *import, const VideoCodec *codec, Draft *capability_rows,
                            Draft *format_rows)
{
    if (!is_provided(&import->sources, registry_enumerant(codec->operation)->providers))
        return;
    bool knows_codec = false, knows_late_profiles = false;
    DRAFT_EACH (row, capability_rows) {
        bool is_of_codec = equals(DRAFT_STRING(row, "input", "codec"), codec->name);
        knows_codec |= is_of_codec;
        knows_late_profiles |= is_of_codec && is_late_profile(codec, DRAFT_STRING(row, "input", "profile"));
    }
    if (!knows_codec)
        add_unknown_rows(import, codec, NULL, capability_rows, format_rows);
    for (const VideoProfile *profile = codec->profiles; knows_codec && !knows_late_profiles && profile->name;
         profile++)
        if (is_late_profile(codec, profile->name))
            add_unknown_rows(import, codec, profile, capability_rows, format_rows);
}

void import_video_profiles(Import *import, Json *video_profiles)
{
    DraftStore *drafts = import->drafts;
    if (!yyjson_is_arr(video_profiles))
        return;
    Draft *queries = draft_set(drafts, import->device, "queries", yyjson_mut_obj(drafts));
    Draft *capability_rows =
        yyjson_mut_obj_add_arr(drafts, queries, "vkGetPhysicalDeviceVideoCapabilitiesKHR");
    Draft *format_rows =
        yyjson_mut_obj_add_arr(drafts, queries, "vkGetPhysicalDeviceVideoFormatPropertiesKHR");
    JSON_EACH (entry, video_profiles) {
        Draft *profile = flat_structs(import, "VkVideoProfileInfoKHR", JSON_AT(entry, "profile"));
        const VideoCodec *codec = video_codec_of(profile);
        if (!codec) {
            import_remember(import, &import->unreadable, "videoProfiles");
            continue;
        }
        add_row(import, capability_rows, capability_input(import, codec, profile),
                flat_structs(import, "VkVideoCapabilitiesKHR", JSON_AT(entry, "capabilities")));
        for (const VideoFormatUse *use = codec->format_uses; use->name; use++) {
            Draft *formats = formats_for_use(import, JSON_AT(entry, "formats"), use);
            if (yyjson_mut_arr_size(formats))
                add_row(import, format_rows, format_input(import, codec, profile, use), formats);
        }
    }
    for (const VideoCodec *codec = registry_video_codecs; codec->name; codec++)
        mark_if_unasked(import, codec, capability_rows, format_rows);
}

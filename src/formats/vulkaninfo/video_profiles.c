#include "formats/vulkaninfo/video_profiles.h"

#include "formats/vulkaninfo/values.h"

// From "4:2:0 8-bit", or "4:2:0 8:10-bit" where the depths of luma and chroma differ, or "monochrome 8-bit".
static bool add_sampling(Printout *printout, Draft *info, const char *text)
{
    Arena *arena = printout->import->arena;
    Names words = split(arena, text, " ");
    if (words.count != 2)
        return false;
    char *end;
    unsigned long luma = strtoul(words.items[1], &end, 10),
                  chroma = *end == ':' ? strtoul(end + 1, NULL, 10) : luma;
    bool is_monochrome = equals_in_any_case(words.items[0], "monochrome");
    const char *names[][2] = {
        {"chromaSubsampling",
         arena_printf(arena, "VK_VIDEO_CHROMA_SUBSAMPLING_%s_BIT_KHR",
                      is_monochrome ? "MONOCHROME" : join(arena, split(arena, words.items[0], ":"), ""))},
        {"lumaBitDepth", arena_printf(arena, "VK_VIDEO_COMPONENT_BIT_DEPTH_%lu_BIT_KHR", luma)},
        {"chromaBitDepth", arena_printf(arena, "VK_VIDEO_COMPONENT_BIT_DEPTH_%lu_BIT_KHR", chroma)},
    };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const Enumerant *bit = registry_enumerant(names[i][1]);
        if (!bit)
            return false;
        yyjson_mut_obj_add_uint(printout->drafts, info, names[i][0], (uint64_t)bit->value);
    }
    return true;
}

// A profile whose capabilities are all unknown, but that is known to be supported.
static Draft *named_entry(Printout *printout, const VideoCodec *codec, const VideoProfile *profile,
                          const char *sampling)
{
    DraftStore *drafts = printout->drafts;
    Draft *entry = yyjson_mut_obj(drafts), *structs = yyjson_mut_obj_add_obj(drafts, entry, "profile");
    Draft *info = yyjson_mut_obj_add_obj(drafts, structs, "VkVideoProfileInfoKHR");
    yyjson_mut_obj_add_str(drafts, info, "videoCodecOperation", codec->operation);
    Draft *settings = yyjson_mut_obj_add_obj(drafts, structs, codec->profile_struct);
    for (const VideoSetting *setting = profile->settings; setting->member; setting++)
        yyjson_mut_obj_add_str(drafts, settings, setting->member,
                               equals(setting->value, "VK_TRUE")    ? "true"
                               : equals(setting->value, "VK_FALSE") ? "false"
                                                                    : setting->value);
    Draft *capabilities = yyjson_mut_obj_add_obj(drafts, entry, "capabilities");
    yyjson_mut_obj_add_null(drafts, yyjson_mut_obj_add_obj(drafts, capabilities, "VkVideoCapabilitiesKHR"),
                            "flags");
    return add_sampling(printout, info, sampling) ? entry : NULL;
}

// From "H.264 Decode (4:2:0 8-bit) High progressive". NULL if the registry has no such profile.
static Draft *entry_of_name(Printout *printout, const char *name)
{
    const char *opening = strstr(name, " ("), *closing = opening ? strstr(opening, ") ") : NULL;
    for (const VideoCodec *codec = registry_video_codecs; closing && codec->name; codec++)
        for (const VideoProfile *profile = codec->profiles; starts_with(name, codec->name) && profile->name;
             profile++)
            if (equals(profile->name, closing + strlen(") ")))
                return named_entry(printout, codec, profile,
                                   arena_strndup(printout->import->arena, opening + strlen(" ("),
                                                 (size_t)(closing - opening) - strlen(" (")));
    return NULL;
}

// False if it is cut off.
static bool read_name(Printout *printout, Draft *entries)
{
    PrintedLine line = lines_take(&printout->lines);
    printout->gpu.lacks_video_formats = true;
    printout->lines.line_count += LINES_IN_A_ROW;
    if (draft_append(entries, entry_of_name(printout, line.value)))
        return true;
    if (!line.may_be_cut)
        import_remember(printout->import, &printout->import->unknown, line.value);
    printout->gpu.lacks_video_profiles = true;
    return !line.may_be_cut;
}

static bool is_format_use(const char *name)
{
    for (const VideoCodec *codec = registry_video_codecs; codec->name; codec++)
        for (const VideoFormatUse *use = codec->format_uses; use->name; use++)
            if (equals(use->name, name))
                return true;
    return false;
}

static bool has_every_use(Draft *entry)
{
    int64_t operation =
        yyjson_mut_get_sint(DRAFT_AT(entry, "profile", "VkVideoProfileInfoKHR", "videoCodecOperation"));
    const VideoCodec *codec = registry_video_codecs;
    while (codec->name && registry_enumerant(codec->operation)->value != operation)
        codec++;
    for (const VideoFormatUse *use = codec->format_uses; use && use->name; use++) {
        const Enumerant *flag = registry_enumerant(use->needed_flag);
        bool is_asked = !flag || DRAFT_UINT(entry, "capabilities", use->needed_struct, use->needed_member) &
                                     (uint64_t)flag->value;
        if (is_asked && !DRAFT_AT(entry, "formats", use->name))
            return false;
    }
    return true;
}

// From "Video Formats" on: each use, such as "DPB: count = 1", and under it "DPB Format #1" with its structs.
static bool read_formats(Printout *printout, Draft *entry)
{
    PrintedLines *lines = &printout->lines;
    Draft *uses = yyjson_mut_obj_add_obj(printout->drafts, entry, "formats");
    for (lines_take(lines); !lines->follows_break && is_format_use(lines->line.name);) {
        PrintedLine use = lines_take(lines);
        Draft *formats = yyjson_mut_obj_add_arr(printout->drafts, uses, use.name);
        while (strstr(lines->line.name, " Format #")) {
            Draft *structs = yyjson_mut_arr_add_obj(printout->drafts, formats);
            for (lines_take(lines); lines_in_section(lines) && lines_at_struct(lines);)
                add_printed_struct(printout, structs);
        }
        if (!list_is_whole(lines, use.count, yyjson_mut_arr_size(formats)))
            return false;
    }
    return !lines->follows_break || has_every_use(entry);
}

void read_printed_video_profiles(Printout *printout)
{
    PrintedLines *lines = &printout->lines;
    DraftStore *drafts = printout->drafts;
    long count = lines_take(lines).count;
    Draft *entries = draft_set(drafts, printout->gpu.block, "videoProfiles", yyjson_mut_arr(drafts));
    Draft *entry = NULL, *structs = NULL;
    size_t found = 0;
    while (lines_in_section(lines)) {
        if (equals(lines->line.name, "placeholder") && lines->line.value) {
            found += read_name(printout, entries);
        } else if (structs && lines_at_struct(lines)) {
            add_printed_struct(printout, structs);
        } else if (entry && equals(lines->line.name, "Video Formats")) {
            found += draft_append(entries, read_formats(printout, entry) ? entry : NULL) != NULL;
            entry = structs = NULL;
        } else {
            const char *name = lines_take(lines).name;
            if (equals(name, "Video Profile Definition"))
                structs = yyjson_mut_obj_add_obj(drafts, entry = yyjson_mut_obj(drafts), "profile");
            else if (entry && equals(name, "Video Profile Capabilities"))
                structs = yyjson_mut_obj_add_obj(drafts, entry, "capabilities");
        }
    }
    printout->gpu.lacks_video_profiles |= !list_is_whole(lines, count, found);
}

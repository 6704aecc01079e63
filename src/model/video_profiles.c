#include "model/video_profiles.h"

#include "base/hash.h"
#include "base/strings.h"

const VideoCodec *video_codec_of(Draft *info)
{
    for (const VideoCodec *codec = registry_video_codecs; codec->name; codec++)
        if (equals(codec->operation, DRAFT_STRING(info, "videoCodecOperation")))
            return codec;
    return NULL;
}

static bool has_settings(Draft *members, const VideoSetting *settings)
{
    for (; settings->member; settings++) {
        Draft *value = DRAFT_AT(members, settings->member);
        const char *text = yyjson_mut_get_str(value);
        if (yyjson_mut_is_bool(value))
            text = yyjson_mut_is_true(value) ? "VK_TRUE" : "VK_FALSE";
        if (!equals(text, settings->value))
            return false;
    }
    return true;
}

const char *video_profile_name(const VideoCodec *codec, Draft *structs)
{
    for (const VideoProfile *profile = codec->profiles; profile->name; profile++)
        if (has_settings(DRAFT_AT(structs, codec->profile_struct), profile->settings))
            return profile->name;
    return NULL;
}

// A query's input or answer has the first struct's members loose; a profile has every struct by name.
static Draft *structs_by_name(DraftStore *drafts, const StructInfo *head, Json *flat)
{
    if (!yyjson_is_obj(flat))
        return yyjson_mut_null(drafts);
    Draft *structs = yyjson_mut_obj(drafts), *members = yyjson_mut_obj_add_obj(drafts, structs, head->name);
    JSON_EACH_KEY (key, value, flat) {
        bool is_member = struct_member(head, key);
        if (is_member || struct_extends(registry_struct(key), head))
            yyjson_mut_obj_add_val(drafts, is_member ? members : structs, key,
                                   yyjson_val_mut_copy(drafts, value));
    }
    return structs;
}

// A Bloom filter of an object's members: one that has all of another's has all of its bits.
static uint64_t member_bits(Json *object, Json *skipped)
{
    uint64_t bits = 0;
    JSON_EACH_KEY (key, value, object) {
        uint64_t hash = value == skipped ? 0 : hash_member(key, json_hash(value, (HashScope){0}));
        bits |= UINT64_C(1) << hash % 64 | UINT64_C(1) << hash / 64 % 64;
    }
    return bits;
}

typedef struct {
    Json *input, *listed_profile, *output;
    uint64_t member_bits; // of the first two
} FormatRow;
typedef VECTOR(FormatRow) FormatRows;

// Every profile is tried against every row, so each row is taken apart once.
static FormatRows take_apart(Arena *arena, Json *format_rows)
{
    FormatRows rows = {0};
    JSON_EACH (row, format_rows) {
        Json *input = JSON_AT(row, "input"), *list = JSON_AT(input, "VkVideoProfileListInfoKHR");
        Json *listed = yyjson_arr_get_first(JSON_AT(list, "pProfiles"));
        PUSH(arena, rows,
             {input, listed, JSON_AT(row, "output"), member_bits(input, list) | member_bits(listed, NULL)});
    }
    return rows;
}

static bool is_row_for(const FormatRow *row, Json *profile)
{
    JSON_EACH_KEY (key, value, profile)
        if (!yyjson_equals(value, OR_ELSE(JSON_AT(row->listed_profile, key), JSON_AT(row->input, key))))
            return false;
    return true;
}

static Draft *formats_of(DraftStore *drafts, FormatRows rows, Json *profile)
{
    Draft *formats = yyjson_mut_arr(drafts);
    const StructInfo *head = registry_struct("VkVideoFormatPropertiesKHR");
    uint64_t bits = member_bits(profile, NULL);
    FOR_EACH (row, rows) {
        if (bits & ~row->member_bits || !is_row_for(row, profile))
            continue;
        if (!yyjson_is_arr(row->output))
            return yyjson_mut_null(drafts);
        JSON_EACH (answer, row->output)
            draft_append_once(formats, structs_by_name(drafts, head, answer));
    }
    return formats;
}

Reading video_profiles_of(Arena *arena, const DeviceView *view)
{
    Reading rows = view_query(view, "vkGetPhysicalDeviceVideoCapabilitiesKHR");
    if (!rows.value)
        return rows;
    Json *format_rows = view_query(view, "vkGetPhysicalDeviceVideoFormatPropertiesKHR").value;
    FormatRows formats = take_apart(arena, format_rows);
    DraftStore *drafts = draft_store_new(arena);
    Draft *profiles = yyjson_mut_arr(drafts);
    const StructInfo *info = registry_struct("VkVideoProfileInfoKHR"),
                     *capabilities = registry_struct("VkVideoCapabilitiesKHR");
    JSON_EACH (row, rows.value) {
        Draft *entry = yyjson_mut_arr_add_obj(drafts, profiles);
        Json *input = JSON_AT(row, "input");
        draft_set(drafts, entry, "profile", structs_by_name(drafts, info, input));
        draft_set(drafts, entry, "capabilities",
                  structs_by_name(drafts, capabilities, JSON_AT(row, "output")));
        draft_set(drafts, entry, "formats",
                  format_rows ? formats_of(drafts, formats, input) : yyjson_mut_null(drafts));
    }
    return (Reading){PRESENCE_PRESENT, json_view_of_draft(arena, profiles)};
}

static Verdict part_meets(const DeviceView *view, unsigned limit, Json *actual, Json *required)
{
    return required ? limit_meets((Rule){.limit = limit}, view, view_reading(view, actual, NULL), required)
                    : VERDICT_PASS;
}

static Verdict formats_meet(const DeviceView *view, Json *offered, Json *required)
{
    Verdict verdict = VERDICT_PASS;
    JSON_EACH (wanted, required) {
        Verdict best = yyjson_is_arr(offered) ? VERDICT_FAIL : VERDICT_UNKNOWN;
        JSON_EACH (format, offered)
            best = better_verdict(best, part_meets(view, LIMIT_NONE, format, wanted));
        verdict = worse_verdict(verdict, best);
    }
    return verdict;
}

static Verdict answer_meets(const DeviceView *view, Json *entry, Json *required)
{
    return worse_verdict(
        part_meets(view, LIMIT_NONE, JSON_AT(entry, "capabilities"), JSON_AT(required, "capabilities")),
        formats_meet(view, JSON_AT(entry, "formats"), JSON_AT(required, "formats")));
}

static bool has_answer(Json *entry)
{
    return yyjson_is_obj(JSON_AT(entry, "capabilities"));
}

static bool answers_for(Json *offered, Json *profile)
{
    JSON_EACH (entry, offered)
        if (has_answer(entry) && yyjson_equals(JSON_AT(entry, "profile"), profile))
            return true;
    return false;
}

Verdict video_profiles_meet(const DeviceView *view, Json *offered, Json *required, Json **short_one)
{
    bool has_kind = false, is_one_profile = answers_for(offered, JSON_AT(required, "profile"));
    Verdict verdict = VERDICT_PASS;
    JSON_EACH (entry, offered) {
        Verdict kind = part_meets(view, LIMIT_EXACT, JSON_AT(entry, "profile"), JSON_AT(required, "profile"));
        // A row without an answer may be a profile that the device lacks, or stand for a whole codec. It
        // casts no doubt on a profile that has an answer of its own.
        bool is_answered = has_answer(entry);
        if (is_answered ? kind != VERDICT_PASS : kind == VERDICT_FAIL || is_one_profile)
            continue;
        has_kind = true;
        Verdict own = is_answered ? answer_meets(view, entry, required) : VERDICT_UNKNOWN;
        if (own > verdict)
            *short_one = entry;
        verdict = worse_verdict(verdict, own);
    }
    return has_kind ? verdict : VERDICT_FAIL;
}

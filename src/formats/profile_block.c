// Khronos's generator turns each value into a C++ comparison by vk.xml's `limittype`, and into `==` without
// one: https://github.com/KhronosGroup/Vulkan-Profiles/blob/main/scripts/source/generate_api_library.py
#include "formats/profile_block.h"

#include <float.h>

#include "base/hash.h"
#include "base/strings.h"
#include "formats/profile_video.h"
#include "model/limit.h"
#include "model/traits.h"

typedef struct {
    DraftStore *drafts;
    const SourceSet *sources; // the profile's Vulkan version and extensions; NULL outside Khronos's block
} Speller;

static Speller for_capsdump_alone(Speller speller)
{
    return (Speller){speller.drafts};
}

static Draft *spell(Speller speller, Rule rule, Json *value);

static Draft *byte_list(DraftStore *drafts, const char *hex)
{
    Draft *bytes = yyjson_mut_arr(drafts);
    for (uint8_t byte; hex && take_hex_byte(&hex, &byte);)
        yyjson_mut_arr_add_uint(drafts, bytes, byte);
    return bytes;
}

// The generator wants a struct under the name that the profile's own version or extensions give it: with
// only VK_EXT_robustness2, that is …Robustness2FeaturesEXT and not …KHR. NULL if they give it none.
static const char *name_in_profile(Speller speller, Rule rule, const char *key)
{
    if (!speller.sources || rule.member || !rule.structure || !rule.structure->providers)
        return key;
    const char *name = NULL;
    for (const Provider *provider = rule.structure->providers; provider->name_at; provider++)
        if (speller.sources->has[provider->sources[0]] && (!name || equals(NAME_OF(provider), key)))
            name = NAME_OF(provider);
    return name;
}

// The generator stops at an array that a struct only points to, and the schema lacks some of their structs.
static bool has_place(Rule rule)
{
    return !rule.member || !rule.member->is_pointer;
}

// Makes the object with its first member, so that it stays NULL without one.
static void add_member(DraftStore *drafts, Draft **object, const char *key, Draft *value)
{
    if (!key || !value)
        return;
    if (!*object)
        *object = yyjson_mut_obj(drafts);
    yyjson_mut_obj_add_val(drafts, *object, key, value);
}

static Draft *spell_members(Speller speller, Rule rule, Json *members)
{
    DraftStore *drafts = speller.drafts;
    Draft *object = NULL;
    JSON_EACH_KEY (key, value, members) {
        Rule inner = rule_of_key(rule, key);
        Draft *spelled = has_place(inner) ? spell(speller, inner, value) : NULL;
        if (spelled && inner.member && inner.member->counted_by)
            add_member(drafts, &object, rule.structure->members[inner.member->counted_by - 1].name,
                       yyjson_mut_uint(drafts, yyjson_mut_arr_size(spelled)));
        add_member(drafts, &object, OR_ELSE(name_in_profile(speller, inner, key), key), spelled);
    }
    return object;
}

static Draft *shared_string(DraftStore *drafts, Json *string)
{
    return yyjson_mut_strn(drafts, yyjson_get_str(string), yyjson_get_len(string));
}

// Flags are most of a profile, so the list is searched only for a bit that came before.
static Draft *spell_flags(DraftStore *drafts, Rule rule, Json *names)
{
    Draft *list = yyjson_mut_arr(drafts);
    uint64_t seen = 0;
    JSON_EACH (name, names) {
        const Enumerant *flag = registry_enumerant(yyjson_get_str(name));
        if (!flag && !(rule.limit & LIMIT_BITMASK))
            return NULL;
        if (!flag)
            continue;
        if ((uint64_t)flag->value & ~seen)
            draft_append(list, shared_string(drafts, name));
        else
            draft_append_once(list, shared_string(drafts, name));
        seen |= (uint64_t)flag->value;
    }
    return list;
}

static Draft *spell_items(Speller speller, Rule rule, Json *items)
{
    Draft *list = yyjson_mut_arr(speller.drafts);
    JSON_EACH (item, items) {
        Draft *spelled = spell(speller, rule, item);
        if (rule_is_set(rule))
            draft_append_once(list, spelled);
        else if (!draft_append(list, spelled))
            return NULL;
    }
    return list;
}

// NULL for what the schema cannot spell: an enumerant or a bit without a name, NaN and infinities.
static Draft *spell(Speller speller, Rule rule, Json *value)
{
    MemberKind kind = rule.member ? (MemberKind)rule.member->kind : MEMBER_STRUCT;
    if (yyjson_is_obj(value))
        return spell_members(speller, rule, value);
    if (kind == MEMBER_BYTES)
        return byte_list(speller.drafts, yyjson_get_str(value));
    if (yyjson_is_arr(value))
        return kind == MEMBER_FLAGS ? spell_flags(speller.drafts, rule, value)
                                    : spell_items(speller, rule, value);
    bool is_nameless =
        (kind == MEMBER_ENUM || kind == MEMBER_FLAGS) && !registry_enumerant(yyjson_get_str(value));
    if (is_nameless || (kind == MEMBER_FLOAT && !yyjson_is_num(value)))
        return NULL;
    // The library compares a device's float with a literal of type double, and 15.99f is less than 15.99.
    double real = yyjson_get_real(value);
    if (speller.sources && kind == MEMBER_FLOAT && real != 0 && real >= -FLT_MAX && real <= FLT_MAX)
        return yyjson_mut_real(speller.drafts, (float)real);
    return yyjson_is_str(value) ? shared_string(speller.drafts, value)
                                : yyjson_val_mut_copy(speller.drafts, value);
}

Draft *whole_section(DraftStore *drafts, Json *section)
{
    Draft *list = yyjson_mut_arr(drafts);
    JSON_EACH (entry, section)
        draft_append(list, spell_members((Speller){drafts}, (Rule){0}, entry));
    return yyjson_mut_arr_size(list) ? list : spell_members((Speller){drafts}, (Rule){0}, section);
}

// Zero and false are also what a device gives for the limits of a feature that it lacks.
static bool is_blank(Json *value)
{
    JSON_EACH (item, value)
        if (!is_blank(item))
            return false;
    return yyjson_is_arr(value) || yyjson_is_false(value) ||
           (yyjson_is_num(value) && yyjson_get_num(value) == 0);
}

static bool is_corrected(Rule rule)
{
    return rule.member && rule.member->limit && (rule.member->limit & ~(unsigned)LIMIT_STRUCT) != rule.limit;
}

static bool is_demand(Rule holder, Rule rule, Json *value)
{
    const MemberInfo *member = rule.member;
    // These say which video format the rest of the entry is about.
    if (member->kind == MEMBER_ENUM && equals(holder.structure->name, "VkVideoFormatPropertiesKHR"))
        return true;
    bool is_minor_version = rule.limit & LIMIT_MINOR;
    return rule_has_direction(rule) && !member->counted_by && (!is_blank(value) || is_minor_version) &&
           !(yyjson_is_true(value) && rule.limit & LIMIT_MIN) && key_is_capability(member->name);
}

static Demands sort_members(Speller speller, Rule rule, Json *members);

static Demands sort_value(Speller speller, Rule holder, Rule rule, Json *value)
{
    // A struct is sorted member by member, unless it is one corrected limit, such as a width and a height.
    if (yyjson_is_obj(value) && !is_corrected(rule))
        return sort_members(speller, rule, value);
    if (!rule.member || !is_demand(holder, rule, value))
        return (Demands){0};
    // The library wants a power of two of every device, so it would fail even the one that gave this value.
    bool breaks_own_rule = rule.limit & LIMIT_POT && count_bits(yyjson_get_uint(value)) > 1;
    if (!speller.sources || is_corrected(rule) || breaks_own_rule)
        return (Demands){.corrected = spell(for_capsdump_alone(speller), rule, value)};
    return (Demands){.portable = spell(speller, rule, value)};
}

static void sort_member(Speller speller, Demands *objects, Rule holder, const char *key, Json *value)
{
    Rule rule = rule_of_key(holder, key);
    Demands sorted = has_place(rule) ? sort_value(speller, holder, rule, value) : (Demands){0};
    add_member(speller.drafts, &objects->portable, name_in_profile(speller, rule, key), sorted.portable);
    add_member(speller.drafts, &objects->corrected, key, sorted.corrected);
}

static Demands sort_members(Speller speller, Rule rule, Json *members)
{
    Demands objects = {0};
    JSON_EACH_KEY (key, value, members)
        sort_member(speller, &objects, rule, key, value);
    return objects;
}

typedef struct {
    Draft *list; // NULL while it is empty
    VECTOR(uint64_t) hashes;
} DistinctList;

// The first member tells nearly all entries apart, so only those that have it in common are compared.
static void add_distinct(DraftStore *drafts, DistinctList *distinct, Draft *entry)
{
    if (!entry)
        return;
    yyjson_mut_obj_iter members = yyjson_mut_obj_iter_with(entry);
    uint64_t hash =
        draft_hash(yyjson_mut_obj_iter_get_val(yyjson_mut_obj_iter_next(&members)), (HashScope){0});
    bool may_be_there = false;
    FOR_EACH (earlier, distinct->hashes)
        may_be_there |= *earlier == hash;
    PUSH(drafts->alc.ctx, distinct->hashes, hash);
    if (!distinct->list)
        distinct->list = yyjson_mut_arr(drafts);
    if (may_be_there)
        draft_append_once(distinct->list, entry);
    else
        draft_append(distinct->list, entry);
}

// The schema wants each entry of a list once.
typedef struct {
    DistinctList portable, corrected;
} DemandLists;

static void add_entries(DraftStore *drafts, DemandLists *lists, Demands entries)
{
    add_distinct(drafts, &lists->portable, entries.portable);
    add_distinct(drafts, &lists->corrected, entries.corrected);
}

static Demands sort_video_structs(Speller speller, VideoPart part, Json *structs)
{
    Demands objects = {0};
    JSON_EACH_KEY (name, members, structs)
        sort_member(generator_expects(part, name) ? speller : for_capsdump_alone(speller), &objects,
                    (Rule){0}, name, members);
    return objects;
}

static Draft *video_entry(DraftStore *drafts, Draft *profile, Draft *capabilities, Draft *formats)
{
    if (!profile || !(capabilities || formats))
        return NULL;
    Draft *entry = NULL;
    add_member(drafts, &entry, "profile", profile);
    add_member(drafts, &entry, "capabilities", capabilities);
    add_member(drafts, &entry, "formats", formats);
    return entry;
}

static Demands sort_video_profile(Speller speller, Json *entry)
{
    DraftStore *drafts = speller.drafts;
    Draft *profile = spell_members(speller, (Rule){0}, JSON_AT(entry, "profile"));
    VideoPart part = {codec_for_generator(speller.sources, profile), JSON_AT(entry, "capabilities")};
    Demands capabilities = sort_video_structs(speller, part, part.capabilities);
    // The library chains only the structs that are named, so these stay even if they ask nothing.
    for (const char *const *name = part.codec ? part.codec->capabilities : NULL; name && *name; name++)
        if (is_always_chained(part.codec, *name) && !DRAFT_AT(capabilities.portable, *name))
            add_member(drafts, &capabilities.portable, *name, yyjson_mut_obj(drafts));
    DemandLists formats = {0};
    JSON_EACH (format, JSON_AT(entry, "formats")) {
        part.format = format;
        add_entries(drafts, &formats, sort_video_structs(speller, part, format));
    }
    Demands entries = {video_entry(drafts, profile, capabilities.portable, formats.portable.list)};
    if (capabilities.corrected || formats.corrected.list)
        entries.corrected = video_entry(drafts, yyjson_mut_val_mut_copy(drafts, profile),
                                        capabilities.corrected, formats.corrected.list);
    return entries;
}

static Demands sort_section(Speller speller, const char *name, Json *section)
{
    // Both are portable throughout. A format's empty flags ask nothing, and tell that it has none.
    if (equals(name, "extensions") || equals(name, "formats"))
        return (Demands){.portable = spell_members(speller, (Rule){0}, section)};
    if (!yyjson_is_arr(section))
        return sort_members(speller, (Rule){0}, section);
    DemandLists lists = {0};
    JSON_EACH (entry, section)
        add_entries(speller.drafts, &lists,
                    equals(name, "videoProfiles") ? sort_video_profile(speller, entry)
                                                  : sort_members(speller, (Rule){0}, entry));
    return (Demands){lists.portable.list, lists.corrected.list};
}

Demands demanding_blocks(DraftStore *drafts, Capabilities capabilities)
{
    SourceSet sources = {0};
    sources_add_core(&sources, OR_ELSE(capabilities.api_version, API_VERSION(1, 0, 0)));
    JSON_EACH_KEY (name, revision, JSON_AT(capabilities.block, "extensions"))
        sources_add_extension(&sources, name);
    Demands blocks = {yyjson_mut_obj(drafts), yyjson_mut_obj(drafts)};
    JSON_EACH_KEY (name, section, capabilities.block) {
        Demands sorted = sort_section((Speller){drafts, &sources}, name, section);
        add_member(drafts, &blocks.portable, name, sorted.portable);
        add_member(drafts, &blocks.corrected, name, sorted.corrected);
    }
    return blocks;
}

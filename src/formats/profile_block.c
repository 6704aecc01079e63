// Khronos's generator turns each value into a C++ comparison by vk.xml's `limittype`, and into `==` without
// one: https://github.com/KhronosGroup/Vulkan-Profiles/blob/main/scripts/source/generate_api_library.py
#include "formats/profile_block.h"

#include "base/strings.h"
#include "model/limit.h"
#include "model/traits.h"

typedef struct {
    DraftStore *drafts;
    BlockValues wanted;
    const SourceSet
        *sources; // the profile's Vulkan version and extensions; NULL to keep structs' usual names
} Speller;

static Speller of_all_values(Speller speller)
{
    speller.wanted = VALUES_ALL;
    return speller;
}

static Draft *spell(Speller speller, Rule rule, Json *value);

static Draft *byte_list(DraftStore *drafts, const char *hex)
{
    Draft *bytes = yyjson_mut_arr(drafts);
    for (uint8_t byte; hex && take_hex_byte(&hex, &byte);)
        yyjson_mut_arr_add_uint(drafts, bytes, byte);
    return bytes;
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

static BlockValues kind_of_value(Rule holder, Rule rule, Json *value)
{
    const MemberInfo *member = rule.member;
    bool is_minor_version = rule.limit & LIMIT_MINOR;
    // These say which video format the rest of the entry is about.
    if (equals(holder.structure->name, "VkVideoFormatPropertiesKHR") && member->kind == MEMBER_ENUM)
        return VALUES_PORTABLE;
    if (!rule_has_direction(rule) || member->counted_by || !key_is_capability(member->name) ||
        (is_blank(value) && !is_minor_version) || (yyjson_is_true(value) && rule.limit & LIMIT_MIN))
        return VALUES_ALL;
    return is_corrected(rule) ? VALUES_CORRECTED : VALUES_PORTABLE;
}

// The generator wants a struct under the name that the profile's own version or extensions give it: with
// only VK_EXT_robustness2, that is …Robustness2FeaturesEXT and not …KHR. NULL if they give it none.
static const char *name_in_profile(Speller speller, Rule rule, const char *key)
{
    if (!speller.sources || rule.member || !rule.structure || !rule.structure->providers)
        return key;
    const char *name = NULL;
    for (const Provider *provider = rule.structure->providers; provider->name; provider++)
        if (speller.sources->has[provider->sources[0]] && (!name || equals(provider->name, key)))
            name = provider->name;
    return name || speller.wanted != VALUES_ALL ? name : key;
}

// The generator stops at an array that a struct only points to, and the schema lacks some of their structs.
static Draft *spell_member(Speller speller, Rule holder, Rule rule, Json *value)
{
    if (rule.member && rule.member->is_pointer)
        return NULL;
    // A struct is sorted member by member, unless it is one corrected limit, such as a width and a height.
    if (speller.wanted == VALUES_ALL || (yyjson_is_obj(value) && !is_corrected(rule)))
        return spell(speller, rule, value);
    bool is_wanted = rule.member && kind_of_value(holder, rule, value) == speller.wanted;
    return is_wanted ? spell(of_all_values(speller), rule, value) : NULL;
}

static Draft *spell_members(Speller speller, Rule rule, Json *members)
{
    DraftStore *drafts = speller.drafts;
    Draft *object = yyjson_mut_obj(drafts);
    JSON_EACH_KEY (key, value, members) {
        Rule inner = rule_of_key(rule, key);
        Draft *spelled = spell_member(speller, rule, inner, value);
        if (spelled && inner.member && inner.member->counted_by)
            draft_set(drafts, object, rule.structure->members[inner.member->counted_by - 1].name,
                      yyjson_mut_uint(drafts, yyjson_mut_arr_size(spelled)));
        yyjson_mut_obj_add_val(drafts, object, name_in_profile(speller, inner, key), spelled);
    }
    return yyjson_mut_obj_size(object) ? object : NULL;
}

static Draft *spell_items(Speller speller, Rule rule, Json *items)
{
    bool is_set = rule_is_set(rule);
    bool may_lose_items = is_set && (rule.member->kind != MEMBER_FLAGS || rule.limit & LIMIT_BITMASK);
    Draft *list = yyjson_mut_arr(speller.drafts);
    JSON_EACH (item, items) {
        Draft *spelled = spell(speller, rule, item);
        if (!spelled && !may_lose_items)
            return NULL;
        if (is_set)
            draft_append_once(list, spelled);
        else
            draft_append(list, spelled);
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
        return spell_items(speller, rule, value);
    bool is_nameless =
        (kind == MEMBER_ENUM || kind == MEMBER_FLAGS) && !registry_enumerant(yyjson_get_str(value));
    return is_nameless || (kind == MEMBER_FLOAT && !yyjson_is_num(value))
               ? NULL
               : yyjson_val_mut_copy(speller.drafts, value);
}

// The schema wants each requirement once, but a description keeps equal queue families.
static Draft *spell_entries(Speller speller, Json *entries, Draft *(*spell_entry)(Speller, Json *))
{
    Draft *list = yyjson_mut_arr(speller.drafts);
    JSON_EACH (entry, entries)
        if (speller.wanted == VALUES_ALL)
            draft_append(list, spell_entry(speller, entry));
        else
            draft_append_once(list, spell_entry(speller, entry));
    return yyjson_mut_arr_size(list) ? list : NULL;
}

static Draft *spell_structs(Speller speller, Json *structs)
{
    return spell_members(speller, (Rule){0}, structs);
}

static Draft *spell_video_profile(Speller speller, Json *entry)
{
    DraftStore *drafts = speller.drafts;
    Draft *spelled = yyjson_mut_obj(drafts);
    Draft *profile = spell_structs(of_all_values(speller), JSON_AT(entry, "profile"));
    yyjson_mut_obj_add_val(drafts, spelled, "profile", profile);
    yyjson_mut_obj_add_val(drafts, spelled, "capabilities",
                           spell_structs(speller, JSON_AT(entry, "capabilities")));
    yyjson_mut_obj_add_val(drafts, spelled, "formats",
                           spell_entries(speller, JSON_AT(entry, "formats"), spell_structs));
    return profile && (yyjson_mut_obj_size(spelled) > 1 || speller.wanted != VALUES_CORRECTED) ? spelled
                                                                                               : NULL;
}

static Draft *spell_section(Speller speller, const char *name, Json *section)
{
    if (yyjson_is_arr(section))
        return spell_entries(speller, section,
                             equals(name, "videoProfiles") ? spell_video_profile : spell_structs);
    // Both are portable throughout. A format's empty flags ask nothing, and tell that it has none.
    if (equals(name, "extensions") || equals(name, "formats"))
        return speller.wanted == VALUES_CORRECTED ? NULL : spell_structs(of_all_values(speller), section);
    return spell_structs(speller, section);
}

Draft *profile_block(DraftStore *drafts, Capabilities capabilities, BlockValues wanted)
{
    SourceSet sources = {0};
    sources_add_core(&sources, OR_ELSE(capabilities.api_version, API_VERSION(1, 0, 0)));
    JSON_EACH_KEY (name, revision, JSON_AT(capabilities.block, "extensions"))
        sources_add_extension(&sources, name);
    Speller speller = {drafts, wanted, wanted == VALUES_PORTABLE ? &sources : NULL};
    Draft *block = yyjson_mut_obj(drafts);
    JSON_EACH_KEY (name, section, capabilities.block)
        yyjson_mut_obj_add_val(drafts, block, name, spell_section(speller, name, section));
    return block;
}

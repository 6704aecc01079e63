// Khronos's generator turns each value into a C++ comparison by vk.xml's `limittype`, and into `==` without
// one: https://github.com/KhronosGroup/Vulkan-Profiles/blob/main/scripts/source/generate_api_library.py
#include "formats/profile_block.h"

#include <ctype.h>

#include "base/strings.h"
#include "model/limit.h"
#include "model/traits.h"

typedef struct {
    DraftStore *drafts;
    unsigned shares;
} Speller;

static Draft *spell(Speller speller, Rule rule, Json *value);

static Draft *byte_list(DraftStore *drafts, const char *hex)
{
    Draft *bytes = yyjson_mut_arr(drafts);
    for (; hex && *hex; hex++)
        if (isxdigit((unsigned char)hex[0]) && isxdigit((unsigned char)hex[1])) {
            yyjson_mut_arr_add_uint(drafts, bytes, strtoul((char[]){hex[0], hex[1], 0}, NULL, 16));
            hex++;
        }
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

static BlockShare share_of(Rule holder, Rule rule, Json *value)
{
    const MemberInfo *member = rule.member;
    bool is_minor_version = rule.limit & LIMIT_MINOR;
    // These say which video format the rest of the entry is about.
    if (equals(holder.structure->name, "VkVideoFormatPropertiesKHR") && member->kind == MEMBER_ENUM)
        return SHARE_PORTABLE;
    if (!rule_has_direction(rule) || member->counted_by || !key_is_capability(member->name) ||
        (is_blank(value) && !is_minor_version) || (yyjson_is_true(value) && rule.limit & LIMIT_MIN))
        return SHARE_FACT;
    if (!member->limit || member->limit == rule.limit)
        return SHARE_PORTABLE;
    return member->limit == LIMIT_MIN && starts_with(member->name, "max") ? SHARE_CAPACITY : SHARE_CORRECTED;
}

// The generator stops at an array that a struct only points to, and the schema lacks some of their structs.
static Draft *spell_member(Speller speller, Rule holder, Rule rule, Json *value)
{
    if (rule.member && rule.member->is_pointer)
        return NULL;
    bool is_wanted = speller.shares == SHARE_ALL || yyjson_is_obj(value) ||
                     (rule.member && share_of(holder, rule, value) & speller.shares);
    return is_wanted ? spell(speller, rule, value) : NULL;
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
        yyjson_mut_obj_add_val(drafts, object, key, spelled);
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
        if (speller.shares == SHARE_ALL)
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
    Draft *profile = spell_structs((Speller){drafts, SHARE_ALL}, JSON_AT(entry, "profile"));
    yyjson_mut_obj_add_val(drafts, spelled, "profile", profile);
    yyjson_mut_obj_add_val(drafts, spelled, "capabilities",
                           spell_structs(speller, JSON_AT(entry, "capabilities")));
    yyjson_mut_obj_add_val(drafts, spelled, "formats",
                           spell_entries(speller, JSON_AT(entry, "formats"), spell_structs));
    return profile && (yyjson_mut_obj_size(spelled) > 1 || speller.shares & SHARE_PORTABLE) ? spelled : NULL;
}

Draft *profile_section(DraftStore *drafts, const char *name, Json *section, unsigned shares)
{
    Speller speller = {drafts, shares};
    if (yyjson_is_arr(section))
        return spell_entries(speller, section,
                             equals(name, "videoProfiles") ? spell_video_profile : spell_structs);
    // Both are portable throughout. A format's empty flags ask nothing, and tell that it has none.
    if (equals(name, "extensions") || equals(name, "formats"))
        return shares & SHARE_PORTABLE ? spell_structs((Speller){drafts, SHARE_ALL}, section) : NULL;
    return spell_structs(speller, section);
}

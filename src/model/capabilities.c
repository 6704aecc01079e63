#include "model/capabilities.h"

#include "base/strings.h"
#include "model/traits.h"
#include "model/video_profiles.h"

static bool is_describable(const char *key)
{
    return !(traits_of(key) & (TRAIT_IDENTITY | TRAIT_VARIES));
}

static void add_unless_empty(DraftStore *drafts, Draft *object, const char *key, Draft *value)
{
    if (!yyjson_mut_is_obj(value) || yyjson_mut_obj_size(value))
        yyjson_mut_obj_add_val(drafts, object, key, value);
}

// A copy without what is unknown, identity, or not the registry's. NULL if nothing is left.
static Draft *known_part(DraftStore *drafts, Rule rule, Json *value)
{
    if (yyjson_is_str(value))
        return yyjson_mut_strn(drafts, yyjson_get_str(value), yyjson_get_len(value));
    if (!yyjson_is_ctn(value))
        return yyjson_is_null(value) ? NULL : yyjson_val_mut_copy(drafts, value);
    Draft *copy = yyjson_is_arr(value) ? yyjson_mut_arr(drafts) : yyjson_mut_obj(drafts);
    JSON_EACH (item, value)
        if (!draft_append(copy, known_part(drafts, rule, item)) && !rule_is_set(rule))
            return NULL;
    JSON_EACH_KEY (key, member, value) {
        // The schema has no place for a chain below a struct. Limits, which are slow to find, play no part.
        const MemberInfo *info = struct_member(rule.structure, key);
        Rule inner = {info, info ? info->structure : rule.structure ? NULL : registry_struct(key)};
        if ((inner.member || inner.structure) && is_describable(key))
            add_unless_empty(drafts, copy, key, known_part(drafts, inner, member));
    }
    return yyjson_mut_is_obj(copy) && !yyjson_mut_obj_size(copy) ? NULL : copy;
}

static void add_list(DraftStore *drafts, Draft *block, const char *key, Draft *list)
{
    if (yyjson_mut_arr_size(list))
        draft_set(drafts, block, key, list);
}

static Draft *chain_of(Arena *arena, DraftStore *drafts, const DeviceView *view, const char *head_name)
{
    const StructInfo *head = registry_struct(head_name), *const *next = head->extenders;
    Draft *structs = yyjson_mut_obj(drafts);
    for (const StructInfo *structure = head->members[0].structure; structure; structure = *next++)
        if (is_describable(structure->name))
            add_unless_empty(
                drafts, structs, structure->name,
                known_part(drafts, rule_of_struct(structure), view_members(arena, view, structure).value));
    return structs;
}

static Draft *video_profiles(Arena *arena, DraftStore *drafts, const DeviceView *view)
{
    Draft *profiles = yyjson_mut_arr(drafts);
    JSON_EACH (entry, video_profiles_of(arena, view).value) {
        Draft *copy = yyjson_mut_obj(drafts), *formats = yyjson_mut_arr(drafts);
        add_unless_empty(drafts, copy, "profile", known_part(drafts, (Rule){0}, JSON_AT(entry, "profile")));
        add_unless_empty(drafts, copy, "capabilities",
                         known_part(drafts, (Rule){0}, JSON_AT(entry, "capabilities")));
        JSON_EACH (format, JSON_AT(entry, "formats"))
            draft_append_once(formats, known_part(drafts, (Rule){0}, format));
        add_list(drafts, copy, "formats", formats);
        if (DRAFT_AT(copy, "profile") && DRAFT_AT(copy, "capabilities"))
            draft_append(profiles, copy);
    }
    return profiles;
}

Capabilities capabilities_of(Arena *arena, const DeviceView *view)
{
    DraftStore *drafts = draft_store_new(arena);
    Draft *block = yyjson_mut_obj(drafts), *extensions = yyjson_mut_obj_add_obj(drafts, block, "extensions");
    JSON_EACH_KEY (name, revision, JSON_AT(view->device, "extensions"))
        if (registry_source(name) && yyjson_is_uint(revision))
            yyjson_mut_obj_add_uint(drafts, extensions, name, yyjson_get_uint(revision));
    draft_set(drafts, block, "features", chain_of(arena, drafts, view, "VkPhysicalDeviceFeatures2"));
    draft_set(drafts, block, "properties", chain_of(arena, drafts, view, "VkPhysicalDeviceProperties2"));
    Draft *formats = yyjson_mut_obj_add_obj(drafts, block, "formats"), *families = yyjson_mut_arr(drafts);
    JSON_EACH_KEY (name, structs, JSON_AT(view->device, "formats"))
        if (registry_enumerant(name) && !limit_asks_nothing((Rule){0}, structs))
            add_unless_empty(drafts, formats, name, known_part(drafts, (Rule){0}, structs));
    JSON_EACH (family, JSON_AT(view->device, "queueFamilies"))
        draft_append(families, known_part(drafts, (Rule){0}, family));
    add_list(drafts, block, "queueFamiliesProperties", families);
    add_list(drafts, block, "videoProfiles", video_profiles(arena, drafts, view));
    return (Capabilities){json_view_of_draft(arena, block), view->api_version, view->precision};
}

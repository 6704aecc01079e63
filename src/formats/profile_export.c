#include "formats/profile_export.h"

#include <ctype.h>

#include "base/strings.h"
#include "model/limit.h"
#include "model/summary.h"

static Draft *schema_value(DraftStore *drafts, Rule rule, Json *value);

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

static Draft *schema_members(DraftStore *drafts, Rule rule, Json *members)
{
    Draft *object = yyjson_mut_obj(drafts);
    JSON_EACH_KEY (key, value, members) {
        Rule inner = rule_of_key(rule, key);
        Draft *converted = schema_value(drafts, inner, value);
        if (converted && inner.member && inner.member->counted_by)
            draft_set(drafts, object, rule.structure->members[inner.member->counted_by - 1].name,
                      yyjson_mut_uint(drafts, yyjson_mut_arr_size(converted)));
        yyjson_mut_obj_add_val(drafts, object, key, converted);
    }
    return object;
}

// NULL for what the schema cannot spell: an enumerant or a bit without a name, NaN and infinities.
static Draft *schema_value(DraftStore *drafts, Rule rule, Json *value)
{
    MemberKind kind = rule.member ? (MemberKind)rule.member->kind : MEMBER_STRUCT;
    if (yyjson_is_obj(value))
        return schema_members(drafts, rule, value);
    if (kind == MEMBER_BYTES)
        return byte_list(drafts, yyjson_get_str(value));
    if (!yyjson_is_arr(value)) {
        bool is_nameless =
            (kind == MEMBER_ENUM || kind == MEMBER_FLAGS) && !registry_enumerant(yyjson_get_str(value));
        return is_nameless || (kind == MEMBER_FLOAT && !yyjson_is_num(value))
                   ? NULL
                   : yyjson_val_mut_copy(drafts, value);
    }
    bool may_lose_items = rule_is_set(rule) && (kind != MEMBER_FLAGS || rule.limit & LIMIT_BITMASK);
    Draft *list = yyjson_mut_arr(drafts);
    JSON_EACH (item, value) {
        Draft *converted = schema_value(drafts, rule, item);
        if (!converted && !may_lose_items)
            return NULL;
        if (rule.member && !rule_is_set(rule))
            draft_append(list, converted);
        else
            draft_append_once(list, converted);
    }
    return list;
}

// The schema allows letters, digits and underscores.
static const char *profile_name(Arena *arena, const char *prefix, const char *label)
{
    char *words = arena_strdup(arena, label);
    for (char *at = words; *at; at++)
        *at = isalnum((unsigned char)*at) ? *at : '_';
    Names parts = split(arena, words, "_");
    return arena_printf(arena, "%s%s", prefix, parts.count ? join(arena, parts, "_") : "device");
}

static Draft *empty_document(DraftStore *drafts)
{
    Draft *document = yyjson_mut_obj(drafts);
    yyjson_mut_obj_add_str(drafts, document, "$schema",
                           "https://schema.khronos.org/vulkan/profiles-0.8-latest.json#");
    yyjson_mut_obj_add_obj(drafts, document, "capabilities");
    yyjson_mut_obj_add_obj(drafts, document, "profiles");
    return document;
}

static Json *one_profile(Arena *arena, const char *prefix, const char *label, const char *description,
                         Capabilities capabilities)
{
    DraftStore *drafts = draft_store_new(arena);
    Draft *document = empty_document(drafts);
    draft_set(drafts, DRAFT_AT(document, "capabilities"), "device",
              schema_value(drafts, (Rule){0}, capabilities.block));
    Draft *profile =
        yyjson_mut_obj_add_obj(drafts, DRAFT_AT(document, "profiles"), profile_name(arena, prefix, label));
    yyjson_mut_obj_add_uint(drafts, profile, "version", 1);
    yyjson_mut_obj_add_str(drafts, profile, "api-version",
                           api_version_text(arena, OR_ELSE(capabilities.api_version, API_VERSION(1, 0, 0))));
    draft_set(drafts, profile, "label", draft_text(drafts, label));
    draft_set(drafts, profile, "description", draft_text(drafts, description));
    yyjson_mut_arr_add_str(drafts, yyjson_mut_obj_add_arr(drafts, profile, "capabilities"), "device");
    return json_from_draft(arena, document);
}

// Only a single device's profile is VP_CAPSDUMP_…, which --from takes for a report.
Json *fleet_profile(Arena *arena, const char *label, const char *description, Capabilities capabilities)
{
    return one_profile(arena, "VP_FLEET_", label, description, capabilities);
}

const DeviceView *first_gpu(Arena *arena, Json *report)
{
    const DeviceView *chosen = NULL;
    JSON_EACH (device, JSON_AT(report, "devices")) {
        const DeviceView *view = view_device(arena, report, device);
        if (!chosen || (is_software_renderer(chosen) && !is_software_renderer(view)))
            chosen = view;
    }
    return chosen;
}

Json *device_profile(Arena *arena, const DeviceView *view)
{
    if (!view)
        return json_from_draft(arena, empty_document(draft_store_new(arena)));
    const char *name = OR_ELSE(JSON_STRING(view->device, "summary", "name"), "device");
    const char *version = JSON_STRING(view->device, "summary", "driverVersion");
    const char *label = version ? arena_printf(arena, "%s driver %s", name, version) : name;
    return one_profile(arena, "VP_CAPSDUMP_", label, "Exported by capsdump", capabilities_of(arena, view));
}

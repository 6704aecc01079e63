#include "formats/requirements/values.h"

#include "base/strings.h"

static bool expect(const RequirementFile *file, bool is_right, const char *key, const char *type, Json *value)
{
    return is_right ||
           fail_in_file(file, key, "`%s` takes %s, not %.60s", key, type, json_compact(file->arena, value));
}

void tidy_number(Arena *arena, Json *value)
{
    Json *inner =
        yyjson_is_str(value) ? json_parse(arena, yyjson_get_str(value), yyjson_get_len(value)) : NULL;
    if (yyjson_is_num(inner))
        *value = *inner;
    double real = yyjson_get_real(value);
    if (yyjson_is_real(value) && real >= 0 && real <= UINT32_MAX && real == (uint32_t)real)
        yyjson_set_uint(value, (uint32_t)real);
}

static bool validate_number(const RequirementFile *file, const char *key, MemberKind kind, Json *value)
{
    tidy_number(file->arena, value);
    bool may_be_negative = kind != MEMBER_UNSIGNED;
    return expect(file, yyjson_is_num(value) && (may_be_negative || yyjson_get_num(value) >= 0), key,
                  may_be_negative ? "a number" : "a number from 0 up", value);
}

static bool validate_name(const RequirementFile *file, const char *key, const EnumInfo *enumeration,
                          Json *value, const char **strange)
{
    const char *name = yyjson_get_str(value);
    const Enumerant *known = registry_enumerant(name);
    if (name && !known)
        *strange = name;
    if (!known)
        return expect(file, name || yyjson_is_int(value), key, "names from the Vulkan registry", value);
    // The names of the wider type of flags stand for the same bits.
    if (!enum_value_named(enumeration, name) &&
        !(starts_with(name, "VK_FORMAT_FEATURE_") &&
          starts_with(enumeration ? enumeration->name : NULL, "VkFormatFeature")))
        *strange = name;
    return true;
}

static bool validate_members(const RequirementFile *file, const char *key, Rule rule, Json *value,
                             const char **strange)
{
    if (!expect(file, yyjson_is_obj(value), key, "an object", value))
        return false;
    JSON_EACH_KEY (name, member, value) {
        Rule inner = rule_of_key(rule, name);
        bool is_known = inner.member || inner.structure;
        if (is_known && !validate_value(file, name, inner, member, strange))
            return false;
        bool is_count = inner.member && inner.member->is_count;
        if (!is_known || (is_count && !count_is_implied(rule.structure, inner.member, value)))
            *strange = name;
    }
    return true;
}

const MemberInfo *counted_list(const StructInfo *structure, const MemberInfo *count)
{
    for (size_t i = 0; i < structure->member_count; i++)
        if (structure->members[i].counted_by == count - structure->members + 1)
            return &structure->members[i];
    return NULL;
}

bool count_is_implied(const StructInfo *structure, const MemberInfo *count, Json *members)
{
    const MemberInfo *list = counted_list(structure, count);
    return list && JSON_UINT(members, count->name) <= yyjson_arr_size(JSON_AT(members, list->name));
}

static bool validate_element(const RequirementFile *file, const char *key, Rule rule, Json *value,
                             const char **strange)
{
    const MemberInfo *member = rule.member;
    switch (member ? (MemberKind)member->kind : MEMBER_STRUCT) {
    case MEMBER_STRUCT:
        return validate_members(file, key, rule, value, strange);
    case MEMBER_BOOL:
        return expect(file, yyjson_is_bool(value), key, "true or false", value);
    case MEMBER_CHARS:
    case MEMBER_STRING:
        return expect(file, yyjson_is_str(value), key, "text", value);
    case MEMBER_BYTES:
        return expect(file, yyjson_is_arr(value) || yyjson_is_str(value), key, "a list of bytes", value);
    case MEMBER_ENUM:
    case MEMBER_FLAGS:
        JSON_EACH (name, value)
            if (!validate_name(file, key, member->enumeration, name, strange))
                return false;
        return (yyjson_is_arr(value) && member->kind == MEMBER_FLAGS) ||
               validate_name(file, key, member->enumeration, value, strange);
    default:
        return validate_number(file, key, (MemberKind)member->kind, value);
    }
}

bool validate_value(const RequirementFile *file, const char *key, Rule rule, Json *value,
                    const char **strange)
{
    const MemberInfo *member = rule.member;
    if (!member || (!member->length && !member->counted_by))
        return validate_element(file, key, rule, value, strange);
    if (!expect(file, yyjson_is_arr(value), key, "a list", value))
        return false;
    if (member->length && yyjson_arr_size(value) > member->length)
        return fail_in_file(file, key, "`%s` takes at most %u values", key, member->length);
    JSON_EACH (item, value)
        if (!validate_element(file, key, rule, item, strange))
            return false;
    return true;
}

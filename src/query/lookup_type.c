#include "base/strings.h"
#include "query/lookup_parts.h"

static LookupType type_of_member(const MemberInfo *member)
{
    static const ValueType TYPES[MEMBER_HANDLE + 1] = {
        [MEMBER_BOOL] = TYPE_BOOL,    [MEMBER_UNSIGNED] = TYPE_NUMBER, [MEMBER_SIGNED] = TYPE_NUMBER,
        [MEMBER_FLOAT] = TYPE_NUMBER, [MEMBER_CHARS] = TYPE_TEXT,      [MEMBER_BYTES] = TYPE_TEXT,
        [MEMBER_STRING] = TYPE_TEXT,  [MEMBER_STRUCT] = TYPE_STRUCT,
    };
    if (equals(member->name, "apiVersion") || equals(member->name, "driverVersion"))
        return (LookupType){TYPE_PACKED_VERSION};
    return (LookupType){member->enumeration ? TYPE_NAME : TYPES[member->kind], member->enumeration};
}

static ValueType type_of_path(const char *path)
{
    static const struct {
        const char *path;
        ValueType type;
    } KNOWN[] = {
        {"summary.apiVersion", TYPE_VERSION},
        {"summary.driverVersion", TYPE_VERSION},
        {"instance.apiVersion", TYPE_VERSION},
        {"summary.vramBytes", TYPE_NUMBER},
    };
    for (size_t i = 0; i < COUNT_OF(KNOWN); i++)
        if (equals_in_any_case(path, KNOWN[i].path))
            return KNOWN[i].type;
    return starts_with(path, "summary.") || equals(path, "tosa") ? TYPE_TEXT : TYPE_ANY;
}

// Such as queueFlags: the enum that every member of that name has, or NULL.
static const EnumInfo *enumeration_of_members(const char *name)
{
    const EnumInfo *found = NULL;
    for (size_t i = 0; i < registry_struct_count; i++)
        for (size_t j = 0; j < registry_structs[i].member_count; j++) {
            const MemberInfo *member = &registry_structs[i].members[j];
            if (!equals_in_any_case(member->name, name))
                continue;
            if (!member->enumeration || (found && found != member->enumeration))
                return NULL;
            found = member->enumeration;
        }
    return found;
}

static LookupType type_of_search(const Lookup *lookup)
{
    Names steps = lookup->steps;
    const char *last = steps.items[steps.count - 1];
    if (equals_in_any_case(lookup->path, "summary.type"))
        return (LookupType){TYPE_TEXT, .choices = "discrete integrated virtual cpu other"};
    if (equals_in_any_case(steps.items[0], "probes") &&
        (steps.count == 2 || equals_in_any_case(last, "status")))
        return (LookupType){TYPE_TEXT, .choices = "passed failed unsupported"};
    ValueType type = type_of_path(lookup->path);
    const EnumInfo *enumeration =
        type == TYPE_ANY && lookup->owners.count ? enumeration_of_members(last) : NULL;
    return (LookupType){enumeration ? TYPE_NAME : type, enumeration};
}

LookupType lookup_type(const Lookup *lookup)
{
    if (lookup->kind == LOOKUP_EXTENSION)
        return (LookupType){TYPE_EXTENSION};
    if (lookup->kind == LOOKUP_STRUCT)
        return (LookupType){TYPE_STRUCT};
    if (lookup->kind != LOOKUP_MEMBERS)
        return type_of_search(lookup);
    LookupType first = type_of_member(lookup->candidates.items[0].member);
    FOR_EACH (candidate, lookup->candidates) {
        LookupType type = type_of_member(candidate->member);
        if (type.type != first.type || type.enumeration != first.enumeration)
            return (LookupType){TYPE_ANY};
    }
    return first;
}

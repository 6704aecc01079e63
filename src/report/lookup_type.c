#include "base/strings.h"
#include "report/lookup_parts.h"

static LookupType type_of_member(const MemberInfo *member)
{
    static const ValueType TYPES[MEMBER_HANDLE + 1] = {
        [MEMBER_BOOL] = TYPE_BOOL,    [MEMBER_UNSIGNED] = TYPE_NUMBER, [MEMBER_SIGNED] = TYPE_NUMBER,
        [MEMBER_FLOAT] = TYPE_NUMBER, [MEMBER_CHARS] = TYPE_TEXT,      [MEMBER_BYTES] = TYPE_TEXT,
        [MEMBER_STRING] = TYPE_TEXT,  [MEMBER_STRUCT] = TYPE_STRUCT,
    };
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
        if (strcasecmp(path, KNOWN[i].path) == 0)
            return KNOWN[i].type;
    return starts_with(path, "summary.") || equals(path, "tosa") ? TYPE_TEXT : TYPE_ANY;
}

LookupType lookup_type(const Lookup *lookup)
{
    if (lookup->kind == LOOKUP_EXTENSION)
        return (LookupType){TYPE_EXTENSION};
    if (lookup->kind == LOOKUP_STRUCT)
        return (LookupType){TYPE_STRUCT};
    if (lookup->kind != LOOKUP_MEMBERS)
        return (LookupType){type_of_path(lookup->path)};
    LookupType first = type_of_member(lookup->candidates.items[0].member);
    FOR_EACH (candidate, lookup->candidates) {
        LookupType type = type_of_member(candidate->member);
        if (type.type != first.type || type.enumeration != first.enumeration)
            return (LookupType){TYPE_ANY};
    }
    return first;
}

// What can be told of a name's value without a device: its type, and what it depends on.
#include "model/ranking.h"
#include "model/traits.h"
#include "query/lookup.h"
#include "query/steps.h"

static LookupType type_of_declaration(const Declaration *declaration)
{
    static const ValueType TYPES[MEMBER_HANDLE + 1] = {
        [MEMBER_BOOL] = TYPE_BOOL,    [MEMBER_UNSIGNED] = TYPE_NUMBER, [MEMBER_SIGNED] = TYPE_NUMBER,
        [MEMBER_FLOAT] = TYPE_NUMBER, [MEMBER_CHARS] = TYPE_TEXT,      [MEMBER_BYTES] = TYPE_TEXT,
        [MEMBER_STRING] = TYPE_TEXT,  [MEMBER_STRUCT] = TYPE_STRUCT,
    };
    const MemberInfo *member = declaration->member;
    if (!member)
        return (LookupType){TYPE_STRUCT};
    if (equals(member->name, "apiVersion") || equals(member->name, "driverVersion"))
        return (LookupType){TYPE_PACKED_VERSION};
    return (LookupType){member->enumeration ? TYPE_NAME : TYPES[member->kind], member->enumeration};
}

static bool means_probe_status(const Lookup *lookup)
{
    Names steps = lookup->location.steps;
    return lookup->location.reads == READS_PROBES &&
           (!steps.count || equals_in_any_case(steps.items[0], "status"));
}

static LookupType type_of_path(const Lookup *lookup)
{
    static const struct {
        const char *pattern;
        LookupType type;
    } KNOWN[] = {
        {"summary.*Version", {TYPE_VERSION}},
        {"summary.driverRelease", {TYPE_VERSION}},
        {"summary.*Bytes", {TYPE_NUMBER}},
        {"summary.*", {TYPE_TEXT}},
        {"instance.apiVersion", {TYPE_VERSION}},
        {"host.platform", {TYPE_TEXT}},
        {"extensions", {TYPE_STRUCT}},
        {"instance.extensions", {TYPE_STRUCT}},
        {"instance.layers", {TYPE_STRUCT}},
        {"devices", {TYPE_STRUCT}},
        {"drivers", {TYPE_STRUCT}},
        {"problems", {TYPE_STRUCT}},
        {"tosa", {TYPE_TEXT}},
        {"gpus", {TYPE_NUMBER}},
    };
    if (means_probe_status(lookup))
        return (LookupType){TYPE_TEXT};
    for (size_t i = 0; lookup->kind != LOOKUP_IN_ROW && i < COUNT_OF(KNOWN); i++)
        if (matches_glob(lookup->path, KNOWN[i].pattern))
            return KNOWN[i].type;
    return (LookupType){TYPE_ANY};
}

LookupType lookup_type(const Lookup *lookup)
{
    if (lookup->kind == LOOKUP_EXTENSION)
        return (LookupType){lookup->is_headline ? TYPE_BOOL : TYPE_EXTENSION};
    Declarations ends = lookup->location.ends;
    if (!ends.count)
        return type_of_path(lookup);
    LookupType first = type_of_declaration(ends.items);
    FOR_EACH (end, ends)
        if (type_of_declaration(end).type != first.type)
            return (LookupType){TYPE_ANY};
    // A search skips levels, so it may also end at a namesake that a later release has added.
    return lookup->kind == LOOKUP_SEARCH && first.type == TYPE_NUMBER ? (LookupType){TYPE_ANY} : first;
}

Names lookup_choices(Arena *arena, const Lookup *lookup)
{
    const Location *location = &lookup->location;
    const char *last = location->steps.count ? location->steps.items[location->steps.count - 1] : NULL;
    if (equals(lookup->path, "summary.type"))
        return NAMES_OF(DEVICE_TYPES);
    if (equals(lookup->path, "host.platform"))
        return split(arena, "linux windows android macos ios", " ");
    if (means_probe_status(lookup))
        return split(arena, "passed failed skipped unsupported", " ");
    if (names_contain(location->anchor, "problems") && equals_in_any_case(last, "severity"))
        return split(arena, "error warning note", " ");
    Names codecs = {0};
    if (location->reads == READS_QUERIES && equals_in_any_case(last, "codec"))
        for (const VideoCodec *codec = registry_video_codecs; codec->name; codec++)
            PUSH(arena, codecs, codec->name);
    return codecs;
}

const MemberInfo *lookup_member(const Lookup *lookup)
{
    return lookup->location.ends.count ? lookup->location.ends.items[0].member : NULL;
}

static bool has_individual_key(Names keys)
{
    FOR_EACH (key, keys)
        if (!key_is_alike_on_equal_gpus(*key))
            return true;
    return false;
}

static Footprint struct_footprint(const StructInfo *structure)
{
    Footprint footprint = {0};
    for (size_t i = 0; i < structure->member_count; i++)
        footprint = join_footprints(footprint, field_footprint((Field){structure, &structure->members[i]}));
    return footprint;
}

Footprint lookup_footprint(const Lookup *lookup)
{
    static const unsigned ALIKE = READS_FEATURES | READS_QUEUE_FAMILIES | READS_FORMATS;
    const Location *location = &lookup->location;
    switch (lookup->kind) {
    case LOOKUP_EXTENSION:
        return (Footprint){0};
    case LOOKUP_STRUCT:
        return struct_footprint(location->ends.items[0].structure);
    case LOOKUP_MEMBER:
        return field_footprint(lookup->members.items[0].field);
    case LOOKUP_TOSA:
        return (Footprint){READS_QUEUE_FAMILIES};
    case LOOKUP_GPUS:
        return (Footprint){READS_OTHER_DEVICES, true};
    default:
        break;
    }
    // A whole summary, or all queries together, hold something individual too.
    bool is_narrow = !location->is_machines && location->anchor.count > 1 &&
                     location->reads & (READS_SUMMARY | READS_QUERIES);
    return (Footprint){location->reads,
                       is_narrow ? has_individual_key(location->anchor) : (location->reads & ~ALIKE) != 0};
}

bool is_basic_footprint(Footprint footprint)
{
    return !(footprint.reads & (READS_FORMATS | READS_QUERIES | READS_THE_REST));
}

#include "registry.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/strings.h"
#include "os/os.h"

// An open hash table of registry_names, each slot an index plus one. Reading a report is mostly look-ups.
enum { SLOT_COUNT = 1 << 14 };
static uint16_t slots[SLOT_COUNT];

// The name's slot, or the empty one where it would be.
static uint16_t *slot_of(const char *name)
{
    size_t at = XXH3_64bits(name, strlen(name)) % SLOT_COUNT;
    while (slots[at] && !equals(registry_names[slots[at] - 1].name, name))
        at = (at + 1) % SLOT_COUNT;
    return &slots[at];
}

static void fill_slots(void)
{
    if (registry_name_count >= SLOT_COUNT)
        abort();
    for (size_t i = 0; i < registry_name_count; i++)
        *slot_of(registry_names[i].name) = (uint16_t)(i + 1);
}

static const RegistryName *find_name(const char *name, NameKind kind)
{
    static OsOnce once;
    os_once(&once, fill_slots);
    size_t number = name ? *slot_of(name) : 0;
    return number && registry_names[number - 1].kind == kind ? &registry_names[number - 1] : NULL;
}

#define LOOK_UP(name, kind, table)                                                                           \
    const RegistryName *found = find_name(name, kind);                                                       \
    return found ? &(table)[found->index] : NULL

const Source *registry_source(const char *name)
{
    LOOK_UP(name, NAME_SOURCE, registry_sources);
}

const StructInfo *registry_struct(const char *name)
{
    LOOK_UP(name, NAME_STRUCT, registry_structs);
}

const EnumInfo *registry_enum(const char *name)
{
    LOOK_UP(name, NAME_ENUM, registry_enums);
}

const Enumerant *registry_enumerant(const char *name)
{
    LOOK_UP(name, NAME_ENUMERANT, registry_enumerants);
}

const QueryInfo *registry_query(const char *name)
{
    LOOK_UP(name, NAME_QUERY, registry_queries);
}

// Likewise for the members of the larger structs, by their struct and name.
enum { MOST_MEMBERS_SEARCHED = 8, MEMBER_SLOT_COUNT = 1 << 12 };
static const MemberInfo *member_slots[MEMBER_SLOT_COUNT];

static const MemberInfo **member_slot_of(const StructInfo *structure, const char *name)
{
    size_t at = (XXH3_64bits(name, strlen(name)) + structure->size) % MEMBER_SLOT_COUNT;
    for (const MemberInfo *member; (member = member_slots[at]); at = (at + 1) % MEMBER_SLOT_COUNT)
        if ((uintptr_t)member - (uintptr_t)structure->members < structure->member_count * sizeof *member &&
            strcmp(member->name, name) == 0)
            break;
    return &member_slots[at];
}

static void fill_member_slots(void)
{
    size_t count = 0;
    for (const StructInfo *each = registry_structs; each < registry_structs + registry_struct_count; each++)
        for (size_t i = 0; each->member_count > MOST_MEMBERS_SEARCHED && i < each->member_count; i++) {
            if (++count >= MEMBER_SLOT_COUNT)
                abort();
            *member_slot_of(each, each->members[i].name) = &each->members[i];
        }
}

const MemberInfo *struct_member(const StructInfo *structure, const char *name)
{
    static OsOnce once;
    if (!structure || !name)
        return NULL;
    // A query's inputs are a struct outside the table.
    bool is_in_table =
        (uintptr_t)structure - (uintptr_t)registry_structs < registry_struct_count * sizeof *structure;
    if (is_in_table && structure->member_count > MOST_MEMBERS_SEARCHED) {
        os_once(&once, fill_member_slots);
        return *member_slot_of(structure, name);
    }
    for (size_t i = 0; i < structure->member_count; i++)
        if (equals(structure->members[i].name, name))
            return &structure->members[i];
    return NULL;
}

const Enumerant *enum_value_named(const EnumInfo *enumeration, const char *name)
{
    // A type of flags may have no bits yet, and then has no table.
    const Enumerant *found = enumeration && enumeration->count ? registry_enumerant(name) : NULL;
    return found && found >= enumeration->values && found < enumeration->values + enumeration->count ? found
                                                                                                     : NULL;
}

bool struct_is_called(const StructInfo *structure, const char *name)
{
    for (const Provider *provider = structure->providers; provider && provider->name; provider++)
        if (equals(provider->name, name))
            return true;
    return equals(structure->name, name);
}

bool struct_extends(const StructInfo *extender, const StructInfo *base)
{
    for (const StructInfo *const *known = base ? base->extenders : NULL; known && *known; known++)
        if (*known == extender)
            return true;
    return false;
}

const Enumerant *enum_value(const EnumInfo *enumeration, int64_t value)
{
    size_t low = 0, high = enumeration ? enumeration->count : 0;
    while (low < high) {
        size_t middle = (low + high) / 2;
        const Enumerant *candidate = &enumeration->values[middle];
        if (candidate->value == value)
            return candidate;
        if ((uint64_t)candidate->value < (uint64_t)value)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

const char *result_name(VkResult result)
{
    const Enumerant *known = enum_value(registry_enum("VkResult"), result);
    return known ? known->name : "an unknown VkResult";
}

void sources_add_core(SourceSet *set, uint32_t api_version)
{
    uint32_t without_variant = API_VERSION(API_MAJOR(api_version), API_MINOR(api_version), 0);
    for (size_t i = 0; registry_sources[i].kind == SOURCE_CORE; i++)
        set->has[i] |= i == 0 || registry_sources[i].version <= without_variant;
}

const Source *sources_add_extension(SourceSet *set, const char *name)
{
    const Source *source = registry_source(name);
    if (!source || source->kind == SOURCE_CORE)
        return NULL;
    set->has[source - registry_sources] = true;
    return source;
}

bool sources_have(const SourceSet *set, const char *name)
{
    const Source *source = registry_source(name);
    return source && set->has[source - registry_sources];
}

const Provider *find_provider(const SourceSet *set, const Provider *providers)
{
    for (const Provider *provider = providers; provider && provider->name; provider++) {
        bool complete = true;
        for (size_t i = 0; i < provider->source_count; i++)
            complete &= set->has[provider->sources[i]];
        if (complete)
            return provider;
    }
    return NULL;
}

bool is_provided(const SourceSet *set, const Provider *providers)
{
    return !providers || find_provider(set, providers);
}

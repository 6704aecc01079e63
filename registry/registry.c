#include "registry.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/strings.h"
#include "os/os.h"

// Reading a report is mostly look-ups, so a slot of these open hash tables answers alone. It holds 48 bits of
// a name's hash, which stand for the name, and below them the index of what that names. An empty one is 0.
enum { SLOT_COUNT = 1 << 13, INDEX_BITS = 16, INDEX_MASK = (1 << INDEX_BITS) - 1 };

typedef struct {
    size_t count;
    uint64_t slots[SLOT_COUNT];
} NameIndex;

// `scope` keeps equal names apart: a NameKind, or the index of a member's struct.
static uint64_t key_of(const char *name, size_t scope)
{
    return (XXH3_64bits(name, strlen(name)) >> INDEX_BITS ^ scope) | UINT64_C(1) << (63 - INDEX_BITS);
}

// The key's slot, or the empty one where it would be.
static uint64_t *slot_of(NameIndex *index, uint64_t key)
{
    size_t at = key % SLOT_COUNT;
    while (index->slots[at] && index->slots[at] >> INDEX_BITS != key)
        at = (at + 1) % SLOT_COUNT;
    return &index->slots[at];
}

static void add_name(NameIndex *index, const char *name, size_t scope, size_t place)
{
    uint64_t key = key_of(name, scope);
    if (++index->count >= SLOT_COUNT)
        abort();
    *slot_of(index, key) = key << INDEX_BITS | place;
}

static NameIndex all_names;

static void index_names(void)
{
    for (const RegistryName *each = registry_names; each < registry_names + registry_name_count; each++)
        add_name(&all_names, NAME_OF(each), each->kind, each->index);
}

static uint64_t find_name(const char *name, NameKind kind)
{
    static OsOnce once;
    os_once(&once, index_names);
    return name ? *slot_of(&all_names, key_of(name, kind)) : 0;
}

#define LOOK_UP(name, kind, table)                                                                           \
    uint64_t slot = find_name(name, kind);                                                                   \
    return slot ? &(table)[slot & INDEX_MASK] : NULL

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

// Likewise for the members of the larger structs.
enum { MOST_MEMBERS_SEARCHED = 8 };
static NameIndex all_members;

static void index_members(void)
{
    for (size_t at = 0; at < registry_struct_count; at++) {
        const StructInfo *structure = &registry_structs[at];
        for (size_t i = 0; structure->member_count > MOST_MEMBERS_SEARCHED && i < structure->member_count;
             i++)
            add_name(&all_members, structure->members[i].name, at, i);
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
        os_once(&once, index_members);
        uint64_t slot = *slot_of(&all_members, key_of(name, (size_t)(structure - registry_structs)));
        return slot ? &structure->members[slot & INDEX_MASK] : NULL;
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
    for (const Provider *provider = structure->providers; provider && provider->name_at; provider++)
        if (equals(NAME_OF(provider), name))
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
    for (const Provider *provider = providers; provider && provider->name_at; provider++) {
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

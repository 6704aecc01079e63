// registry/ is Vulkan's registry as tables: what the generator emits, and how to look things up in it.
// Only what a query can take or return is described. Names are canonical unless called aliases.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "vulkan_types.h"

// The two largest tables have an offset into this text for a name. A table of pointers would have to be
// copied and corrected at each start of the program.
extern const char *const registry_name_text;
#define NAME_OF(row) (registry_name_text + (row)->name_at)

typedef enum { SOURCE_CORE, SOURCE_INSTANCE_EXTENSION, SOURCE_DEVICE_EXTENSION } SourceKind;

// A core version (VK_VERSION_1_2) or an extension.
typedef struct {
    const char *name;
    SourceKind kind;
    uint32_t version;        // a packed API version, or the extension's newest revision
    const char *promoted_to; // another source's name, or NULL
} Source;

enum { MAX_PROVIDER_SOURCES = 4 };

// One way to have a struct, enumerant or command: every one of `sources` is present.
// A list of providers ends with a `name_at` of 0.
typedef struct {
    uint32_t name_at; // what the first source calls it, which may be an alias
    uint8_t source_count;
    uint16_t sources[MAX_PROVIDER_SOURCES]; // indexes into registry_sources; the first one defines it
} Provider;

typedef struct {
    const char *name;
    int64_t value;
    const Provider *providers; // NULL: present wherever its type is
} Enumerant;

typedef struct {
    const char *name;
    const Enumerant *values; // in rising order of their bits read as unsigned
    uint16_t count;
    bool holds_bits; // a VkSomethingFlagBits type
} EnumInfo;

typedef enum {
    MEMBER_BOOL,
    MEMBER_UNSIGNED,
    MEMBER_SIGNED,
    MEMBER_FLOAT,
    MEMBER_ENUM,
    MEMBER_FLAGS,
    MEMBER_CHARS,  // char[size]
    MEMBER_BYTES,  // uint8_t[size]: a UUID or the like
    MEMBER_STRING, // const char *
    MEMBER_STRUCT,
    MEMBER_HANDLE, // a Vulkan handle, or a window system's pointer
} MemberKind;

// How a device's value compares with a required one: the registry's `limittype`.
typedef enum {
    LIMIT_NONE = 0, // the registry does not say
    LIMIT_MIN = 1 << 0,
    LIMIT_MAX = 1 << 1,
    LIMIT_POT = 1 << 2,
    LIMIT_MUL = 1 << 3,
    LIMIT_BITS = 1 << 4,
    LIMIT_BITMASK = 1 << 5,
    LIMIT_RANGE = 1 << 6,
    LIMIT_EXACT = 1 << 7,
    LIMIT_STRUCT = 1 << 8,
    LIMIT_NOAUTO = 1 << 9,
    LIMIT_NOT = 1 << 10,
} LimitType;

typedef struct StructInfo StructInfo;

typedef struct {
    const char *name;
    const char *type_name;       // as the registry declares it, such as VkDeviceSize
    const EnumInfo *enumeration; // for enums and flags; NULL for flags that have no bits yet
    const StructInfo *structure;
    uint16_t offset;
    uint16_t size;      // of one element
    uint16_t length;    // of a fixed array, else 0
    uint16_t limit;     // LimitType bits
    uint8_t kind;       // a MemberKind
    uint8_t counted_by; // 1 + the index of the member that holds this array's count, else 0
    bool is_pointer;    // to an array if counted, else to one element
    bool is_count;      // reports leave it out: its array stands for it
} MemberInfo;

struct StructInfo {
    const char *name;
    const MemberInfo *members;          // without sType and pNext
    const StructInfo *const *extenders; // what may be chained to it, by name, ending with NULL; or NULL
    const Provider *providers;          // NULL: present wherever it is used
    VkStructureType type;
    uint16_t size;
    uint16_t member_count;
    bool is_chainable; // begins with sType and pNext
};

enum { MAX_QUERY_OUTPUTS = 2 };

typedef struct {
    void *handle;       // the physical device or the instance
    const void *inputs; // laid out as QueryInfo.inputs says
    uint32_t *count;
    void *outputs[MAX_QUERY_OUTPUTS];
} QueryArguments;

typedef enum { QUERY_GLOBAL, QUERY_INSTANCE, QUERY_DEVICE } QueryScope;

typedef struct QueryInfo {
    const char *name;
    const Provider *providers;
    // Calls `command` with its true signature. A command that returns nothing gives VK_SUCCESS.
    VkResult (*call)(PFN_vkVoidFunction command, const QueryArguments *arguments);
    const StructInfo *inputs; // the input parameters as one struct, or NULL
    MemberInfo outputs[MAX_QUERY_OUTPUTS];
    const struct QueryInfo *older_form; // the command whose output this one's merely wraps, or NULL
    QueryScope scope;
    uint8_t output_count;
    bool enumerates; // gives a count, then fills arrays
    bool has_newer_form;
} QueryInfo;

// From the registry's `videocodecs`. Structs, members and values go by name; lists end with NULL.
typedef struct {
    const char *member, *value;
} VideoSetting;

typedef struct {
    const char *name;
    const VideoSetting *settings; // of the codec's profile struct
} VideoProfile;

typedef struct {
    const char *name, *usage;
    const char *needed_struct, *needed_member, *needed_flag; // a capability it depends on, or NULL
    const char *const *properties;
} VideoFormatUse;

typedef struct {
    const char *name, *operation, *profile_struct;
    const VideoProfile *profiles;
    const char *const *capabilities;
    const VideoFormatUse *format_uses;
} VideoCodec;

typedef enum { NAME_SOURCE, NAME_STRUCT, NAME_ENUM, NAME_ENUMERANT, NAME_QUERY } NameKind;

typedef struct {
    uint32_t name_at; // canonical or an alias
    uint16_t kind;    // a NameKind, which says what table `index` points into
    uint16_t index;
} RegistryName;

extern const char registry_version[];
extern const Source registry_sources[]; // core versions in order, then extensions by name
extern const StructInfo registry_structs[];
extern const EnumInfo registry_enums[];
extern const Enumerant registry_enumerants[];
extern const QueryInfo registry_queries[];
extern const RegistryName registry_names[]; // sorted by strcmp
extern const size_t registry_source_count, registry_struct_count, registry_query_count, registry_name_count;
extern const VideoCodec registry_video_codecs[];

// Each takes a canonical name or an alias, and gives NULL for NULL or for a name that it does not know.
const Source *registry_source(const char *name);
const StructInfo *registry_struct(const char *name);
const EnumInfo *registry_enum(const char *name);
const Enumerant *registry_enumerant(const char *name);
const QueryInfo *registry_query(const char *name);

const MemberInfo *struct_member(const StructInfo *structure, const char *name);
// By its canonical name or an alias; NULL if it is another type's.
const Enumerant *enum_value_named(const EnumInfo *enumeration, const char *name);
// By its canonical name or an alias. Quicker than looking the name up.
bool struct_is_called(const StructInfo *structure, const char *name);
bool struct_extends(const StructInfo *extender, const StructInfo *base);
const Enumerant *enum_value(const EnumInfo *enumeration, int64_t value);
const char *result_name(VkResult result);

// Which sources a device, or an instance, has.
typedef struct {
    bool has[REGISTRY_SOURCE_COUNT];
} SourceSet;

// Adds every core version up to this packed one.
void sources_add_core(SourceSet *set, uint32_t api_version);
// Gives the extension, or NULL if the registry has none of that name.
const Source *sources_add_extension(SourceSet *set, const char *name);
bool sources_have(const SourceSet *set, const char *name);
// The first provider whose sources are all in the set, or NULL.
const Provider *find_provider(const SourceSet *set, const Provider *providers);
bool is_provided(const SourceSet *set, const Provider *providers);

// Finds things in a device by name, for `get`, --require and --column. docs/checking.md has the rules.
// A name is resolved once, and then applied to any number of devices, from any thread.
#pragma once

#include "base/error.h"
#include "base/vector.h"
#include "model/view.h"
#include "query/footprint.h"

typedef struct Lookup Lookup;

// Takes a bare name, an alias or a dotted path, in any letter case. A name that neither the registry nor
// the report format has must be a key in `report`, which may be NULL. Otherwise this gives NULL, and
// `error` suggests the nearest names.
const Lookup *lookup_resolve(Arena *arena, const char *name, Json *report, Error *error);

Footprint lookup_footprint(const Lookup *lookup);

// Whether each name is found without a device's formats and queries, and without the instance's layers.
bool are_basic_names(Arena *arena, Names names);

typedef enum {
    TYPE_ANY, // it cannot be told without a device
    TYPE_BOOL,
    TYPE_NUMBER,
    TYPE_VERSION,
    TYPE_PACKED_VERSION,
    TYPE_TEXT,
    TYPE_NAME, // an enumerant, or a list of flags
    TYPE_STRUCT,
    TYPE_EXTENSION,
} ValueType;

typedef struct {
    ValueType type;              // for a list, that of its items
    const EnumInfo *enumeration; // for TYPE_NAME
    const char *choices;         // for TYPE_TEXT, the words that it can be, or NULL for any text
} LookupType;

LookupType lookup_type(const Lookup *lookup);

typedef struct {
    const char *path; // such as properties.VkPhysicalDeviceProperties.limits.maxViewports
    Reading reading;
    const MemberInfo *member; // NULL where it is not known to be a member of a feature or property struct
} Match;

typedef VECTOR(Match) Matches;

// At least one match. Several if the name is ambiguous on this device; one that is not present if the
// device has no such value. A promoted member is one match.
Matches lookup_matches(Arena *arena, const Lookup *lookup, const DeviceView *view);
// One value, as for a table's cell: unknown if the name is ambiguous and its values differ.
Reading lookup_reading(Arena *arena, const Lookup *lookup, const DeviceView *view);

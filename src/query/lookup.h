// src/query/ answers questions about reports: names, expressions, `get`, `check`, `pick` and `diff`. It
// prints nothing.
//
// This finds things in a device by name, for `get`, --require and --column. docs/names.md has the rules.
// A name is resolved once, and then applied to any number of devices, from any thread.
#pragma once

#include "base/error.h"
#include "query/footprint.h"
#include "query/layout.h"
#include "query/members.h"
#include "query/search.h"

// What a name was resolved to.
typedef struct Lookup {
    enum {
        LOOKUP_EXTENSION, // `extension`
        LOOKUP_STRUCT,    // a whole struct of `features` or `properties`: the first of `location.ends`
        LOOKUP_MEMBER,    // the first of `members`; the rest are its namesakes
        LOOKUP_TOSA,      // the names of the TOSA profiles and extensions, from all queue families
        LOOKUP_GPUS,      // how many GPUs programs can use
        LOOKUP_SEARCH,    // `location`
        LOOKUP_IN_ROW,    // `location.steps`, in a row of some list
    } kind;
    const char *path; // for a match that is not present
    Location location;
    MemberPaths members;
    const char *extension;
    bool is_headline;        // so its value is true in place of the extension's revision
    const char *doubt;       // for an extension that neither the registry nor the report has
    bool is_likely_mistyped; // it is near a known one, so a device without it proves nothing
} Lookup;

// Takes a bare name, an alias or a dotted path, in any letter case. A name that neither the registry nor
// the report format has must be a key in `report`, which may be NULL. Otherwise this gives NULL, and
// `error` suggests the nearest names.
const Lookup *lookup_resolve(Arena *arena, const char *name, Json *report, Error *error);
// The same for a name inside the rows of `list`.
const Lookup *lookup_resolve_in_row(Arena *arena, const Lookup *list, const char *name, Error *error);

Footprint lookup_footprint(const Lookup *lookup);
// Whether each name is found without a device's formats and queries, and without the instance's layers.
bool are_basic_names(Arena *arena, Names names);
bool is_basic_footprint(Footprint footprint);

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
    const EnumInfo *enumeration; // for TYPE_NAME; the first, if the rows of a list differ in it
} LookupType;

LookupType lookup_type(const Lookup *lookup);
// All that its text can be; none if it can be anything.
Names lookup_choices(Arena *arena, const Lookup *lookup);
// The member that it ends at, or NULL.
const MemberInfo *lookup_member(const Lookup *lookup);

// Where a name is looked up.
typedef struct {
    const DeviceView *view;
    const PinnedRow *pinned;
    Json *list, *row; // for LOOKUP_IN_ROW
    const Path *row_path;
} LookupScope;

// At least one match: several if the name stands in several rows or formats, and one that is not present if
// the device has no such value. A promoted member is one match.
Matches lookup_in_scope(Arena *arena, const Lookup *lookup, const LookupScope *scope);
Matches lookup_matches(Arena *arena, const Lookup *lookup, const DeviceView *view);
// One value, as for a table's cell: unknown if the name has several that differ.
Reading lookup_reading(Arena *arena, const Lookup *lookup, const DeviceView *view);
// The same, but of one type on every device: an extension is true or false, and so is a feature that the
// device lacks.
Reading lookup_cell(Arena *arena, const Lookup *lookup, const DeviceView *view);
// What to tell someone who finds no value under the name on this device, or NULL.
const char *lookup_remark(Arena *arena, const Lookup *lookup, const DeviceView *view);

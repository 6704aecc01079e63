// What the parts of look-up share: lookup.c resolves a name, and lookup_search.c applies it.
#pragma once

#include "query/lookup.h"

typedef enum {
    LOOKUP_EXTENSION, // steps[0]
    LOOKUP_STRUCT,    // a whole struct of `features` or `properties`
    LOOKUP_MEMBERS,   // `candidates`
    LOOKUP_TOSA,      // the names of the TOSA profiles and extensions, from all queue families
    LOOKUP_SEARCH,    // `steps`, wherever they stand
} LookupKind;

// A member of a feature or property struct that the name may mean.
typedef struct {
    Field field, twin;
    Names steps;              // keys and indexes below the field
    const MemberInfo *member; // where the steps end
    const char *path;
} Candidate;

// A step can be found only if one of these is provided. None: it may always be there.
typedef VECTOR(const Provider *) Owners;

struct Lookup {
    LookupKind kind;
    const char *path; // for a match that is not present
    Names steps;      // with the registry's names in their canonical form
    const StructInfo *structure;
    VECTOR(Candidate) candidates;
    VECTOR(Owners) owners;
};

bool is_index(const char *step);
// Whether the steps lead to something in any device of the report, or in the report itself.
bool report_has_steps(Arena *arena, Json *report, Names steps);

// The keys of the report format that are not the registry's.
Names report_words(void);
// Up to three names near this one, the nearest first.
Names nearest_names(Arena *arena, const char *name);
// How many letters must be added, dropped or replaced, whatever their case.
size_t edit_distance(const char *left, const char *right);

// Structs from a file, with the registry's members in the registry's order. One that is missing is null.
#pragma once

#include "formats/import/import.h"

// From an object; or from the members' values in order, as a list or as text with dots between them.
Draft *import_struct(Import *import, const StructInfo *structure, Json *value);

typedef struct {
    const StructInfo *structure;
    Json **values; // one for each member, or NULL
} GatheredStruct;

// The structs of one pNext chain. A file may give one in pieces, or under several aliases.
typedef struct {
    const StructInfo *head; // such as VkPhysicalDeviceFeatures2
    const StructInfo *base; // what that wraps, such as VkPhysicalDeviceFeatures; else `head`
    VECTOR(GatheredStruct) structs;
    const bool *kept_structs; // NULL for all; else as a SectionFilter has them
} Chain;

Chain chain_begin(const StructInfo *head);
// For a device's "features" or "properties". If the caller has no use for all of it, it keeps only some
// structs.
Chain chain_begin_section(const Import *import, const char *key, const char *head);
bool chain_wants(const Chain *chain, const StructInfo *structure);
// The chain's struct of that type, which is added if it has none.
GatheredStruct chain_entry(Import *import, Chain *chain, const StructInfo *structure);
// Fills one of a GatheredStruct's `values`. The first value that a member is given stands.
void gather_value(Json **slot, Json *value);
// Ignores keys that are no members, which other tools add for their own use.
void chain_add_struct(Import *import, Chain *chain, const StructInfo *structure, Json *members);
// From an object of structs by name.
void chain_add_named(Import *import, Chain *chain, Json *structs);
// Struct name to members, with the base first and the rest by name. Null if there are none.
Draft *chain_finish(Import *import, Chain *chain);
// As a query's answer: the base's members, then each other struct under its name.
Draft *chain_finish_flat(Import *import, Chain *chain);

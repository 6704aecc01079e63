// Whether the values in a requirements file have the types that the registry gives their members.
#pragma once

#include "formats/requirements/file.h"
#include "model/limit.h"

// Fails if the value under `key` does not have its member's type. If it holds a name that the registry
// lacks, `strange` is set to that. Numbers in quotes become numbers.
bool validate_value(const RequirementFile *file, const char *key, Rule rule, Json *value,
                    const char **strange);
// The list whose items this member counts, or NULL.
const MemberInfo *counted_list(const StructInfo *structure, const MemberInfo *count);
// Whether `members` also requires that list, with at least as many items, so that the count adds nothing.
bool count_is_implied(const StructInfo *structure, const MemberInfo *count, Json *members);
// Turns "1", as profiles merged from gpuinfo.org's exports have it, and 1.0 into 1.
void tidy_number(Arena *arena, Json *value);

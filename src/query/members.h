// Which member of a feature or property struct a name means.
#pragma once

#include "base/vector.h"
#include "model/view.h"
#include "query/footprint.h"

typedef struct {
    Field field, twin;
    Names steps;              // keys and indexes below the field
    const MemberInfo *member; // where the steps end
    const char *path;
} MemberPath;

typedef VECTOR(MemberPath) MemberPaths;

// Each capability that the steps lead to in `structure`, or for NULL in any struct. The first is what they
// mean, on every device: the core one, else KHR's, else EXT's, else the oldest.
MemberPaths find_members(Arena *arena, const StructInfo *structure, Names steps);
Reading read_member_path(const MemberPath *path, const DeviceView *view);
Footprint field_footprint(Field field);

// Members, lists and structs, by the types that the registry gives them, as import_struct takes them. Each
// reader begins at the line in hand and takes what it reads. A value that is cut off is null.
#pragma once

#include "formats/vulkaninfo/spellings.h"

// The names under a heading that has been taken, as a number. `count` is the heading's.
Draft *read_printed_flags(Printout *printout, const EnumInfo *type, long count);
// Whatever the line in hand is called.
Draft *read_printed_value(Printout *printout, const MemberInfo *member);
// False if the line in hand is no member that `members` still lacks.
bool read_printed_member(Printout *printout, const StructInfo *structure, Draft *members);
// Up to the first line that is no such member.
Draft *read_printed_members(Printout *printout, const StructInfo *structure);
// From its heading to the next struct's or section's, with a note of each member that the registry lacks.
// `structure` may be NULL.
Draft *read_printed_struct(Printout *printout, const StructInfo *structure);
// The same, by the name in its heading, into an object of structs.
void add_printed_struct(Printout *printout, Draft *structs);

// From its heading on, as a list of VkExtensionProperties.
Draft *read_printed_extensions(Printout *printout, bool *is_whole);

// As the report holds it. `value` is what the readers above gave.
Draft *finished_struct(Printout *printout, const StructInfo *structure, Draft *value);
Draft *finished_scalar(Printout *printout, const MemberInfo *member, Draft *value);

// vulkaninfo's spellings of values, turned into those that import_struct takes. Each reader begins at the
// line in hand and takes what it reads. A value that is cut off is null.
#pragma once

#include "formats/vulkaninfo/printout.h"

// With or without "VK_". NULL if it is no value of that type.
const Enumerant *printed_enumerant(const EnumInfo *type, const char *name);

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
// The object of a GPU's queries, and a command's rows in it. Both are made on first use.
Draft *queries_of_gpu(Printout *printout, size_t number);
void add_query_row(Printout *printout, size_t gpu_number, const char *command, Draft *input, Draft *output);

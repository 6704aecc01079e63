// The writers of the generated files. Each copies names and numbers only, never the registry's prose.
#pragma once

#include <stdio.h>

#include "model.h"

void emit_types(FILE *out, const Model *model);
// Named indexes into the tables, so that a newer registry changes few lines.
void emit_indexes(FILE *out, const Model *model);
void emit_tables(FILE *out, const Model *model);
void emit_queries(FILE *out, const Model *model);
void emit_video_codecs(FILE *out, const Model *model);

// Shared by the tables and the queries.

// `, .providers = …` if the entity has any.
void emit_providers(FILE *out, const Entity *entity);
// The MemberInfo array `OWNER_members`. Returns how many it holds.
size_t emit_members(FILE *out, const Model *model, const char *owner, Declarations members, bool is_output);
// The fields of a MemberInfo that say what one element of this declaration is.
void emit_element(FILE *out, const Model *model, const char *owner, const Declaration *element);

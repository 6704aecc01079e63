// Most structs and formats of a report are just as in an earlier one. A caller that reads thousands keeps
// each once, and an importer then puts a stand-in for it into the report. section_filter.h has the caller's
// side.
#pragma once

#include "formats/import/import.h"

typedef struct {
    Hash128 origin;
    Draft *stand_in; // NULL if the piece has to be made
} ReusedPiece;

// For a piece that is made from these values alone, of which any may be NULL, by the rules of `type`: a
// StructInfo, a MemberInfo, or registry_sources for a list of extensions.
ReusedPiece find_reused_piece(Import *import, const void *type, Json *const *values, size_t count);
// Gives what to put into the report for a piece that had to be made. Nothing may change it afterwards.
Draft *keep_reused_piece(Import *import, ReusedPiece piece, Draft *made);

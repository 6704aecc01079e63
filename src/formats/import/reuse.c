#include "formats/import/reuse.h"

static bool keeps_pieces(const Import *import)
{
    return import->reuses_pieces && import->filter && import->filter->find_piece;
}

static Hash128 hash_of_values(Arena *arena, const void *type, Json *const *values, size_t count)
{
    size_t size = 0;
    for (size_t i = 0; i < count; i++)
        size += values[i] ? json_span(values[i]) : 1;
    JsonAtom *atoms = arena_uninitialised(arena, size * sizeof *atoms), *end = atoms;
    for (size_t i = 0; i < count; i++)
        if (values[i])
            end = write_atoms(end, values[i]);
        else
            *end++ = 0;
    return hash128_bytes((Hash128){(uintptr_t)type, 0}, atoms, size * sizeof *atoms);
}

ReusedPiece find_reused_piece(Import *import, const void *type, Json *const *values, size_t count)
{
    if (!keeps_pieces(import))
        return (ReusedPiece){0};
    Hash128 origin = hash_of_values(import->arena, type, values, count);
    return (ReusedPiece){origin, import->filter->find_piece(import->filter->context, import->drafts, origin)};
}

Draft *keep_reused_piece(Import *import, ReusedPiece piece, Draft *made)
{
    return made && keeps_pieces(import)
               ? import->filter->keep_piece(import->filter->context, import->drafts, piece.origin, made)
               : made;
}

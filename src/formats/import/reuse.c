#include "formats/import/reuse.h"

static bool keeps_pieces(const Import *import)
{
    return import->reuses_pieces && import->filter && import->filter->find_piece;
}

static Hash128 hash_of_values(Arena *arena, const void *type, Json *const *values, size_t count)
{
    size_t size = 1;
    for (size_t i = 0; i < count; i++)
        size += values[i] ? json_span(values[i]) : 1;
    Json *list = arena_uninitialised(arena, size * sizeof *list), *end = list + 1;
    *list = (Json){YYJSON_TYPE_ARR, {.ofs = size * sizeof *list}};
    for (size_t i = 0; i < count; i++)
        for (size_t at = 0, span = values[i] ? json_span(values[i]) : 1; at < span; at++)
            *end++ = values[i] ? values[i][at] : (Json){YYJSON_TYPE_NONE};
    return json_exact_hash((Hash128){(uintptr_t)type, 0}, list, json_atoms(arena, list));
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

#include "query/unmet.h"

static uint64_t hash_of_text(const char *text)
{
    return text ? hash_bytes(text, strlen(text)) : 0;
}

Hash128 unmet_hash(Arena *arena, const Unmet *unmet)
{
    const uint64_t fields[] = {hash_of_text(unmet->path),     hash_of_text(unmet->relation),
                               hash_of_text(unmet->reason),   hash_of_text(unmet->alternative),
                               hash_of_text(unmet->optional), unmet->verdict,
                               unmet->actual.presence,        !unmet->required};
    Hash128 hash = hash128_bytes((Hash128){0, 0}, fields, sizeof fields);
    Json *const values[] = {unmet->required, unmet->actual.value};
    for (size_t i = 0; i < COUNT_OF(values); i++)
        if (values[i])
            hash = json_exact_hash(hash, values[i], json_atoms(arena, values[i]));
    FOR_EACH (part, unmet->parts) {
        Hash128 its = unmet_hash(arena, *part);
        hash = hash128_bytes(hash, &its, sizeof its);
    }
    return hash;
}

Draft *draft_unmet(DraftStore *drafts, const Unmet *unmet)
{
    Draft *entry = yyjson_mut_obj(drafts);
    draft_set(drafts, entry, "path", draft_text(drafts, unmet->path));
    yyjson_mut_obj_add_val(drafts, entry, "required", draft_copy(drafts, unmet->required));
    yyjson_mut_obj_add_val(drafts, entry, "actual", draft_copy(drafts, unmet->actual.value));
    const char *const texts[][2] = {
        {"verdict", verdict_name(unmet->verdict)},
        {"state", presence_name(unmet->actual.presence)},
        {"relation", unmet->relation},
        {"reason", unmet->reason},
        {"alternative", unmet->alternative},
        {"block", unmet->optional},
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (texts[i][1])
            yyjson_mut_obj_add_val(drafts, entry, texts[i][0], draft_text(drafts, texts[i][1]));
    Draft *parts = unmet->parts.count ? yyjson_mut_obj_add_arr(drafts, entry, "parts") : NULL;
    FOR_EACH (part, unmet->parts)
        draft_append(parts, draft_unmet(drafts, *part));
    return entry;
}

Draft *draft_unmet_list(DraftStore *drafts, UnmetList list)
{
    Draft *entries = yyjson_mut_arr(drafts);
    FOR_EACH (unmet, list)
        draft_append(entries, draft_unmet(drafts, unmet));
    return entries;
}

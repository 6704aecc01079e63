#include "query/unmet.h"

static Draft *draft_unmet(DraftStore *drafts, const Unmet *unmet)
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

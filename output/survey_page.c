#include "page.h"
#include "query_renderers.h"
#include "survey_renderers.h"
#include "survey_wording.h"
#include "wording.h"

extern const char asset_survey_css[], asset_survey_js[], asset_survey_charts_js[], asset_survey_details_js[];

// What the page says in the words of the text.
static Json *wording_notes(Arena *arena, Json *page_document)
{
    DraftStore *drafts = draft_store_new(arena);
    Draft *notes = yyjson_mut_obj(drafts);
    Names sentences = counting_sentences(arena, page_document), sizes = byte_members(arena);
    draft_set(drafts, notes, "counting", yyjson_mut_arr_with_str(drafts, sentences.items, sentences.count));
    draft_set(drafts, notes, "byteMembers", yyjson_mut_arr_with_str(drafts, sizes.items, sizes.count));
    Draft *each_segment = yyjson_mut_obj_add_arr(drafts, notes, "blockers");
    JSON_EACH (segment, JSON_AT(page_document, "segments")) {
        Draft *texts = yyjson_mut_arr_add_arr(drafts, each_segment);
        JSON_EACH (blocker, JSON_AT(segment, "requirements", "blockers"))
            draft_append(texts, draft_text(drafts, requirement_text(arena, blocker)));
    }
    return json_from_draft(arena, notes);
}

void render_survey_page(Printer *printer, Json *page_document)
{
    Page page = {"Vulkan device survey",
                 asset_survey_css,
                 {asset_survey_charts_js, asset_survey_details_js, asset_survey_js},
                 wording_notes(printer->arena, page_document)};
    write_page(printer, page, page_document);
}

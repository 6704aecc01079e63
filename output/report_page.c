#include "facts.h"
#include "page.h"
#include "report_renderers.h"
#include "views.h"
#include "wording.h"

extern const char asset_report_css[], asset_report_values_js[], asset_report_formats_js[],
    asset_report_overview_js[], asset_report_sections_js[], asset_report_js[];

static Draft *draft_names(DraftStore *drafts, Names names)
{
    return yyjson_mut_arr_with_str(drafts, names.items, names.count);
}

static Draft *draft_fact(DraftStore *drafts, const Fact *fact)
{
    static const char *const TONES[] = {
        [STYLE_PLAIN] = "",    [STYLE_HEADING] = "",        [STYLE_DIM] = "muted",
        [STYLE_GOOD] = "good", [STYLE_WARNING] = "warning", [STYLE_BAD] = "bad",
    };
    Draft *object = yyjson_mut_obj(drafts);
    yyjson_mut_obj_add_str(drafts, object, "label", fact->label);
    Draft *phrases = yyjson_mut_obj_add_arr(drafts, object, "phrases");
    FOR_EACH (phrase, fact->phrases)
        draft_append(phrases,
                     yyjson_mut_obj_with_kv(
                         drafts, (const char *[]){"text", phrase->text, "tone", TONES[phrase->style]}, 2));
    return object;
}

static Draft *draft_view(DraftStore *drafts, const ViewTable *view)
{
    Draft *object = yyjson_mut_obj_with_kv(drafts, (const char *[]){"id", view->id, "title", view->title}, 2);
    draft_set(drafts, object, "note", draft_text(drafts, view_note(view)));
    yyjson_mut_obj_add_bool(drafts, object, "isIncomplete", view->is_incomplete);
    draft_set(drafts, object, "columns", draft_names(drafts, view->columns));
    Draft *rows = yyjson_mut_obj_add_arr(drafts, object, "rows");
    FOR_EACH (row, view->rows)
        draft_append(rows, draft_names(drafts, *row));
    return object;
}

// What is worked out here for the terminal too, so that the page's scripts need not repeat it.
static Draft *draft_digest(Arena *arena, DraftStore *drafts, Json *report, Json *device)
{
    Draft *digest = yyjson_mut_obj(drafts);
    draft_set(drafts, digest, "location", draft_names(drafts, device_location(arena, report, device)));
    const DeviceView *indexed = view_device(arena, report, device);
    Facts facts = device_facts(arena, indexed);
    Draft *fact_list = yyjson_mut_obj_add_arr(drafts, digest, "facts");
    FOR_EACH (fact, facts)
        draft_append(fact_list, draft_fact(drafts, fact));
    ViewTables views = device_views(arena, indexed);
    Draft *view_list = yyjson_mut_obj_add_arr(drafts, digest, "views");
    FOR_EACH (view, views)
        draft_append(view_list, draft_view(drafts, view));
    return digest;
}

void render_report_page(Printer *printer, Json *report)
{
    Arena *arena = printer->arena;
    DraftStore *drafts = draft_store_new(arena);
    Draft *notes = yyjson_mut_obj(drafts);
    draft_set(drafts, notes, "hostFacts", draft_names(drafts, host_facts(arena, report)));
    draft_set(drafts, notes, "byteMembers", draft_names(drafts, byte_members(arena)));
    Draft *digests = yyjson_mut_obj_add_arr(drafts, notes, "digests");
    JSON_EACH (device, JSON_AT(report, "devices"))
        draft_append(digests, draft_digest(arena, drafts, report, device));

    const char *subject =
        OR_ELSE(JSON_STRING(report, "host", "name"),
                JSON_STRING(yyjson_arr_get_first(JSON_AT(report, "devices")), "summary", "name"));
    Page page = {
        .title = arena_printf(arena, "%s - capsdump", OR_ELSE(subject, "Vulkan report")),
        .style = asset_report_css,
        .scripts = {asset_report_values_js, asset_report_formats_js, asset_report_overview_js,
                    asset_report_sections_js, asset_report_js},
        .notes = json_from_draft(arena, notes),
    };
    write_page(printer, page, report);
}

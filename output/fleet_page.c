#include "fleet_output.h"
#include "fleet_wording.h"
#include "page.h"

extern const char asset_fleet_css[], asset_fleet_js[], asset_fleet_data_js[], asset_fleet_hosts_js[],
    asset_fleet_findings_js[], asset_fleet_map_js[], asset_fleet_catalogue_js[], asset_fleet_search_js[],
    asset_fleet_cohorts_js[];

void render_fleet_page(Printer *printer, Json *audit)
{
    DraftStore *drafts = draft_store_new(printer->arena);
    Draft *notes = yyjson_mut_obj(drafts);
    yyjson_mut_obj_add_str(drafts, notes, "verdict", fleet_verdict_text(printer->arena, audit));
    Page page = {"GPU fleet",
                 asset_fleet_css,
                 {asset_fleet_data_js, asset_fleet_hosts_js, asset_fleet_findings_js, asset_fleet_map_js,
                  asset_fleet_catalogue_js, asset_fleet_search_js, asset_fleet_cohorts_js, asset_fleet_js},
                 json_from_draft(printer->arena, notes)};
    write_page(printer, page, audit);
}

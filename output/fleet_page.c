#include "fleet_output.h"
#include "page.h"

extern const char asset_fleet_css[], asset_fleet_js[], asset_fleet_data_js[], asset_fleet_hosts_js[],
    asset_fleet_capabilities_js[];

void render_fleet_page(Printer *printer, Json *audit)
{
    Page page = {"GPU fleet",
                 asset_fleet_css,
                 {asset_fleet_data_js, asset_fleet_hosts_js, asset_fleet_capabilities_js, asset_fleet_js}};
    write_page(printer, page, audit);
}

#include "page.h"
#include "query_renderers.h"

extern const char asset_query_css[], asset_query_js[], asset_diff_js[], asset_check_js[];

void render_diff_page(Printer *printer, Json *document)
{
    const char *title =
        arena_printf(printer->arena, "%s and %s: capsdump diff", JSON_STRING(document, "before", "file"),
                     JSON_STRING(document, "after", "file"));
    write_page(printer, (Page){title, asset_query_css, {asset_query_js, asset_diff_js}}, document);
}

void render_check_page(Printer *printer, Json *document)
{
    const char *title = arena_printf(printer->arena, "%s: capsdump check", JSON_STRING(document, "host"));
    write_page(printer, (Page){title, asset_query_css, {asset_query_js, asset_check_js}}, document);
}

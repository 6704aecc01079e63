#include "fleet_listing.h"

enum { SUMMARY_LINES = 15, SUMMARY_NAMES = 6 };

const char *count_of(FleetListing *text, size_t count, const char *noun)
{
    return arena_printf(text->printer.arena, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}

void begin_listing(FleetListing *text, const char *heading)
{
    print_newline(&text->printer);
    print_line(&text->printer, STYLE_HEADING, "%s", heading);
}

void list_entries(FleetListing *text, Json *list, EntryPrinter print_entry)
{
    size_t shown = 0;
    JSON_EACH (entry, list) {
        if (!text->is_whole && shown++ == SUMMARY_LINES) {
            print_line(&text->printer, STYLE_DIM, "  and %zu more; --text shows all",
                       yyjson_arr_size(list) - SUMMARY_LINES);
            return;
        }
        arena_reset(text->printer.arena);
        print_entry(text, entry);
    }
}

const char *listed_member(FleetListing *text, Json *object, const char *key)
{
    return value_text(text->printer.arena, JSON_AT(object, key));
}

const char *listed_text(FleetListing *text, Json *name)
{
    return value_text(text->printer.arena, name);
}

void list_names(FleetListing *text, const char *lead, Json *list,
                const char *(*name_of)(FleetListing *text, Json *item))
{
    size_t shown = 0, count = yyjson_arr_size(list);
    JSON_EACH (item, list)
        if (text->is_whole || shown < SUMMARY_NAMES)
            print(&text->printer, STYLE_PLAIN, "%s%s", shown++ ? ", " : lead, name_of(text, item));
    if (shown < count)
        print(&text->printer, STYLE_DIM, " and %zu more", count - shown);
    if (count)
        print_newline(&text->printer);
}

void list_section(FleetListing *text, const char *heading, const char *key, EntryPrinter print_entry)
{
    if (yyjson_arr_size(JSON_AT(text->audit, key)))
        begin_listing(text, heading);
    list_entries(text, JSON_AT(text->audit, key), print_entry);
}

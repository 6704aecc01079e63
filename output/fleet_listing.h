// An audit's lists on a terminal: whole, or only their first few entries.
#pragma once

#include "printer.h"

typedef struct {
    Printer printer; // with an arena that is reset for each entry of a list
    Json *audit, **hosts, **devices;
    bool is_whole;
} FleetListing;

typedef void (*EntryPrinter)(FleetListing *text, Json *entry);

void begin_listing(FleetListing *text, const char *heading);
void list_entries(FleetListing *text, Json *list, EntryPrinter print_entry);
// Both, for the audit's list under `key`. Nothing if it is empty.
void list_section(FleetListing *text, const char *heading, const char *key, EntryPrinter print_entry);
// On one line after `lead`. Nothing if there are none.
void list_names(FleetListing *text, const char *lead, Json *list,
                const char *(*name_of)(FleetListing *text, Json *item));

const char *listed_text(FleetListing *text, Json *name);
const char *listed_member(FleetListing *text, Json *object, const char *key);
// Such as "3 hosts".
const char *count_of(FleetListing *text, size_t count, const char *noun);

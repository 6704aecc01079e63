// Renderers for the tables of audit/table.h.
#pragma once

#include "printer.h"

void render_csv(Printer *printer, Json *table);
void render_ndjson(Printer *printer, Json *table);

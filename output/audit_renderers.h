// Renderers for the documents of `get`, `diff` and `check`, which docs/checking.md describes.
#pragma once

#include "printer.h"

void render_get_text(Printer *printer, Json *document);
void render_diff_text(Printer *printer, Json *document);
void render_diff_page(Printer *printer, Json *document);
void render_check_text(Printer *printer, Json *document);
void render_check_page(Printer *printer, Json *document);

// As value_text, but cut short if long, and with a size in bytes also in binary units.
const char *brief_value_text(Arena *arena, const char *path, Json *value);
// One warning for each entry of a document's `problems`.
void print_report_errors(Printer *printer, Json *problems);

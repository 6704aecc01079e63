// Renderers for the documents of `get`, `check`, `pick` and `diff`.
#pragma once

#include "printer.h"

void render_get_text(Printer *printer, Json *document);
void render_diff_summary(Printer *printer, Json *document);
void render_diff_text(Printer *printer, Json *document);
void render_diff_page(Printer *printer, Json *document);
void render_check_text(Printer *printer, Json *document);
void render_check_page(Printer *printer, Json *document);
void render_pick_index(Printer *printer, Json *document);
void render_pick_text(Printer *printer, Json *document);
void render_pick_variables(Printer *printer, Json *document);

// "GPU 0", or "GPUs 0, 1, 2".
const char *gpu_indexes_text(Arena *arena, Names indexes);
// One of pick's `candidates` on one line: which device, and why it lost.
const char *candidate_text(Arena *arena, Json *candidate);
// As value_text, but cut short if long, and with a size in bytes also in binary units.
const char *brief_value_text(Arena *arena, const char *path, Json *value);
// What an object with `path`, `relation` and `required` asks for.
const char *requirement_text(Arena *arena, Json *unmet);
// An entry of `unmet` on one line, without its parts: what it needs, what the device has, and why.
const char *unmet_text(Arena *arena, Json *unmet);
// For an entry of a document's `problems`, and a warning for each of them.
const char *incompleteness_text(Arena *arena, Json *problem);
void print_report_errors(Printer *printer, Json *problems);

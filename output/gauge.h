// Prometheus's text format.
#pragma once

#include "printer.h"

// Names and values in turn.
#define LABELS(...) ((const char *const[]){__VA_ARGS__, NULL})

// `name` follows "capsdump_".
void print_gauge_heading(Printer *printer, const char *name, const char *help);
// Such as {host="node7"}, or "" for none. A label with a NULL value is left out. `labels` may be NULL.
const char *gauge_labels(Arena *arena, const char *const *labels);

// The ways to show one report, beside JSON, profiles and rows.
#pragma once

#include "printer.h"

// One screen. It reads no formats and no queries, which its quick capture leaves out.
void render_summary(Printer *printer, Json *report);
// Everything, with one member to a line.
void render_text(Printer *printer, Json *report);
void render_report_page(Printer *printer, Json *report);
// For the textfile collector of Prometheus's node_exporter.
void render_prometheus(Printer *printer, Json *report);
// A feature file for Kubernetes's Node Feature Discovery.
void render_labels(Printer *printer, Json *report);

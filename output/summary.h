// The parts of the summary that the whole text repeats.
#pragma once

#include "facts.h"

// The host, then the problems, worst first. In brief, the lesser ones are only counted and named.
void print_report_heading(Printer *printer, Json *report, bool is_brief);
// Devices that are alike share one entry.
void print_device_summaries(Printer *printer, Json *report);

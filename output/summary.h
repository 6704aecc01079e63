// The parts of the summary that the whole text repeats.
#pragma once

#include "facts.h"

// The host, then up to `most_problems` problems, worst first. Notes get only half of that room.
void print_report_heading(Printer *printer, Json *report, size_t most_problems);
// Devices that are alike share one entry.
void print_device_summaries(Printer *printer, Json *report);

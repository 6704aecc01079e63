// The sections of the GPU in hand. Each reader begins at its heading.
#pragma once

#include "formats/vulkaninfo/printout.h"

// What --summary has under "GPU0". Begins after that heading.
void read_printed_summary(Printout *printout);
void read_printed_device_struct(Printout *printout);
void read_printed_device_extensions(Printout *printout);
void read_printed_queue_families(Printout *printout);
void read_printed_memory(Printout *printout);

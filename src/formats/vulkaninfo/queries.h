// The sections that become a device's `queries`. Each reader begins at its heading.
#pragma once

#include "formats/vulkaninfo/printout.h"

// For a command with inputs. A NULL `output` is unknown.
void add_query_row(Printout *printout, size_t gpu_number, const char *command, Draft *input, Draft *output);

void read_printed_tools(Printout *printout);
// A section that is called after its command, such as vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR.
void read_printed_query(Printout *printout);
// Adds to the device's `queries` all that was gathered for it.
void finish_printed_queries(Printout *printout);

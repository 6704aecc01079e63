// What vulkaninfo asked about its own windows, as rows of the surface queries.
#pragma once

#include "formats/vulkaninfo/printout.h"

// Begins at the section's heading.
void read_printed_surfaces(Printout *printout);

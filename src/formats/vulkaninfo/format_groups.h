// "Format Properties": the text names some formats and then the flags that they share. The HTML has one at a
// time.
#pragma once

#include "formats/vulkaninfo/printout.h"

// Begins at the section's heading.
void read_printed_formats(Printout *printout);
// Sets the device's `formats`, once its extensions are known.
void finish_printed_formats(Printout *printout);

// The sections before the first GPU. Each reader begins at its heading.
#pragma once

#include "formats/vulkaninfo/printout.h"

void read_printed_instance_version(Printout *printout);
void read_printed_instance_extensions(Printout *printout);
void read_printed_layers(Printout *printout);
void read_printed_groups(Printout *printout);
// Sets `instance.deviceGroups`, once the devices are known.
void finish_printed_groups(Printout *printout);

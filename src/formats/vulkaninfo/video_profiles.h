// "Video Profiles": by default their names alone, and with --show-video-props or in HTML their structs.
#pragma once

#include "formats/vulkaninfo/printout.h"

// Begins at the section's heading.
void read_printed_video_profiles(Printout *printout);

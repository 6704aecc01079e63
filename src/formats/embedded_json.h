// JSON that lies inside another file. Each function gives the file with all else blanked out, so that lines
// keep their numbers, or one without bytes if there is no such JSON.
#pragma once

#include "formats/json_file.h"

// The document in one of capsdump's own pages.
FileBytes json_in_page(Arena *arena, FileBytes file);
// A report in a Markdown fence or a log, or after a driver's warnings.
FileBytes json_in_text(Arena *arena, FileBytes file);

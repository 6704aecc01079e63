// Nine tenths of capsdump's own report are its devices' `features`, `formats` and `queries`, which equal
// cards repeat byte for byte. Comparing bytes is several times quicker than parsing them, so each distinct
// text is parsed once, and is cut out of every file before that is read.
#pragma once

#include "fleet/reading/node.h"
#include "formats/json_file.h"

// The texts so far, up to a fixed size. Threads share one.
typedef struct KnownTexts KnownTexts;

// `reads` are READS bits. A section among them becomes a node if `makes_nodes`, and else stays in the file.
KnownTexts *known_texts_new(Arena *arena, unsigned reads, bool makes_nodes);

// A file with markers in the place of some sections.
typedef struct {
    FileBytes file;
    Nodes cut; // for each marker, its section, or NULL if that is not read
} ShortenedFile;

// Cuts nothing out of another tool's file.
ShortenedFile cut_repeats(KnownTexts *known, Pool *pool, FileBytes file);
// Whether each marker became a device's section. If not, as when one was in a comment, read the whole file.
bool markers_are_in_place(Json *report, ShortenedFile shortened);
// The section that a value stands for, or NULL.
const Node *cut_section(Nodes cut, Json *value);

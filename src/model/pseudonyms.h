// Stand-ins for the names that people choose: of folders, files and layers. A name stays only if it is known
// to be a system's or a vendor's. Equal names get equal stand-ins, and different ones different.
#pragma once

#include "base/vector.h"

// Zeroed but for the arena, it has met no name yet.
typedef struct {
    Arena *arena;
    Names hidden; // in the order of their numbers
    Names quoted; // the paths and names of other fields, which a sentence may hold in any shape
    Names people; // users and hosts, which may be called by ordinary words, so a sentence must say what they
                  // are
} Pseudonyms;

// Such as /home/USER/PRIVATE1/icd.d/nvidia_icd.json. It also takes a bare name, and one with wildcards.
const char *anonymous_path(Pseudonyms *names, const char *path);
const char *anonymous_layer(Pseudonyms *names, const char *layer);
// Whether one of these functions has put a stand-in into the text.
bool holds_pseudonym(const char *text);
// Changes the paths, files, layers and logins and UUIDs in it, and what is in `quoted` and `people`.
const char *anonymous_sentence(Pseudonyms *names, const char *sentence);

// The outline of a report file: its outer objects, down to sections such as `formats`.
// A fleet repeats most sections byte for byte. One that yyjson has accepted before is recognised by
// comparing its bytes, several times faster than parsing them; any other is parsed. No byte goes unchecked.
#pragma once

#include "fleet/reading/memo.h"
#include "formats/json_file.h"

typedef struct Part {
    const char *key;  // NULL for the root and for an array's items
    const char *text; // the value's bytes, in the file
    size_t size;
    Digest digest;                      // equal only for equal values
    struct Part *parent, *first, *next; // `first` is NULL for a section or a scalar
    const char *replacement;            // the caller's to set: JSON for outline_text to write in its place
} Part;

#define EACH_PART(part, parent)                                                                              \
    for (Part *part = (parent) ? (parent)->first : NULL; part; (part) = (part)->next)

// The sections seen lately, up to a fixed size. Threads share one.
typedef struct SeenSections SeenSections;

SeenSections *seen_sections_new(Arena *arena);
void seen_sections_release(SeenSections *seen);

// NULL unless the file is a plain JSON object. json_file_parse then reads it, or says what is wrong.
// `parsing` is reset many times.
Part *outline_read(SeenSections *seen, Arena *arena, Arena *parsing, FileBytes file);
// NULL if `parent` is NULL or has no such member.
Part *outline_member(const Part *parent, const char *key);
bool part_is_container(const Part *part);
// Replaces an object or an array with an empty one.
void part_empty(Part *part);
// The file, with the replacements.
FileBytes outline_text(Arena *arena, const Part *root, const char *path);

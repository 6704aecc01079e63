// The pieces that the short text of a diff and the whole one share.
#pragma once

#include "printer.h"

// How the changes of one effect are headed and marked.
typedef struct {
    const char *effect, *heading, *mark, *verb;
    Style style;
} EffectLook;

enum { EFFECT_LOOK_COUNT = 3 };
extern const EffectLook EFFECT_LOOKS[EFFECT_LOOK_COUNT];

// The files, then for each device its versions, headline capabilities and extensions.
void print_diff_overview(Printer *printer, Json *document, bool is_whole);
// The indexes of the device `first`, which is item `number` of `pairs`, and of those that changed as it did.
Names indexes_changed_alike(Arena *arena, Json *pairs, Json *first, size_t number);
// "16384 -> 8192", "lost A, B" or "added (revision 1)".
const char *change_text(Arena *arena, Json *change);
void print_diff_totals(Printer *printer, Json *document);

// The widest that a line of the short text may be.
size_t diff_width(const Printer *printer);
// As many of the names as fit, then "and 12 more".
const char *names_within(Arena *arena, Names names, size_t width);
Names names_in(Arena *arena, Json *list);

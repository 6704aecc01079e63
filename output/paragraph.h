// A label, and text that hangs beside it and wraps at the terminal's edge. print_newline ends it.
#pragma once

#include "printer.h"

typedef struct {
    Printer *printer;
    size_t indent, column, width;
} Paragraph;

// The label starts at column `margin`, and the text at `indent`.
Paragraph begin_paragraph(Printer *printer, size_t margin, Style style, const char *label, size_t indent);
// A piece stays on one line. Its `ending`, such as a comma, is not styled.
void add_piece(Paragraph *paragraph, Style style, const char *text, const char *ending);
// Each word is a piece.
void add_words(Paragraph *paragraph, Style style, const char *text);

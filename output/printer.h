// output/ shows the documents that the commands have worked out, and decides nothing.
//
// This is what every renderer writes to, and safe text for terminals.
#pragma once

#include "base/json.h"

typedef struct {
    Sink *out;
    Arena *arena;
    bool colour;
    unsigned width; // of the terminal, or 0
} Printer;

// Write errors are the caller's to find, on the sink.
typedef void (*Renderer)(Printer *printer, Json *document);

typedef enum { STYLE_PLAIN, STYLE_HEADING, STYLE_DIM, STYLE_GOOD, STYLE_WARNING, STYLE_BAD } Style;

// Control characters, a newline among them, come out as escapes such as \x1b. So these three are safe
// for text from a driver or a file, and only print_line ends a line.
void print(Printer *printer, Style style, const char *format, ...) PRINTF_LIKE(3, 4);
void print_line(Printer *printer, Style style, const char *format, ...) PRINTF_LIKE(3, 4);
void print_text(Printer *printer, Style style, const char *text);
void print_spaces(Printer *printer, size_t count);
void print_newline(Printer *printer);

// The length of a character that could move the cursor or reorder the line, else 0:
// C0 and C1 controls, line separators, and bidirectional overrides and isolates.
size_t control_length(const char *character);

void render_json(Printer *printer, Json *document);

// Any value on one line: a string without quotes, a list with commas, "unknown" for null or NULL.
const char *value_text(Arena *arena, Json *value);
// Such as "79.6 GiB".
const char *bytes_text(Arena *arena, uint64_t bytes);

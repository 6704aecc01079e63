// vulkaninfo's text or HTML, one line at a time. Indentation means nothing here, since pastes lose it.
#pragma once

#include "formats/vulkaninfo/paste.h"

// The headings that begin a section. The lines up to the next one belong to it.
typedef enum {
    HEADING_NONE,
    HEADING_INSTANCE_VERSION,
    HEADING_INSTANCE_EXTENSIONS,
    HEADING_LAYERS,
    HEADING_SURFACES,
    HEADING_GROUPS,
    HEADING_GPU,
    HEADING_DEVICE_STRUCT,
    HEADING_DEVICE_EXTENSIONS,
    HEADING_QUEUE_FAMILIES,
    HEADING_MEMORY,
    HEADING_TOOLS,
    HEADING_QUERY,
    HEADING_FORMATS,
    HEADING_VIDEO,
    HEADING_UNREAD,
    HEADING_END, // nothing is left
} PrintedHeading;

enum { NO_COUNT = -1, MAX_PRINTED_LINES = 2000000, LINES_IN_A_ROW = 40 };

// "name = value", "name: count = 3", "name:" or "name".
typedef struct {
    char *name;
    char *value; // NULL if it has none
    long count;  // of the items that follow, or NO_COUNT
    PrintedHeading heading;
    bool is_indented;
    bool may_be_cut; // the file ends in it, without a line break
} PrintedLine;

typedef struct {
    PrintedLine line;   // the one in hand
    bool follows_break; // the paste breaks off before that line, which may be its end
    bool is_cut_off;    // something is sure to be missing
    bool has_gap;       // a fence or an ellipsis was passed since this was last cleared
    size_t line_count;  // a reader adds to it where it makes many values of one line

    Paste paste;
    ByteRange html;     // what is left of it; for a text, NULL
    long open_elements; // of the HTML
    char *copies;       // room for the names and values of the lines to come
} PrintedLines;

// Where vulkaninfo's page begins, in bytes that may hold more. NULL if there is none.
const char *find_vulkaninfo_html(const char *bytes, size_t size);

// With the first line in hand.
PrintedLines lines_of_text(Arena *arena, const char *bytes, size_t size);
PrintedLines lines_of_html(Arena *arena, const char *bytes, size_t size);
// Gives the line in hand, and takes the next.
PrintedLine lines_take(PrintedLines *lines);

static inline bool lines_in_section(const PrintedLines *lines)
{
    return lines->line.heading == HEADING_NONE;
}

// Whether the line in hand names a struct, whose members follow.
static inline bool lines_at_struct(const PrintedLines *lines)
{
    return !lines->line.value && starts_with(lines->line.name, "Vk");
}

// Whether vulkaninfo may have printed the line in hand, as against a shell or a person.
bool lines_at_own_line(const PrintedLines *lines);

// Whether a list that has just ended has all its items. If not, the file counts as cut off.
bool list_is_whole(PrintedLines *lines, long stated_count, size_t found);

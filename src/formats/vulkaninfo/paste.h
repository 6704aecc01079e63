// vulkaninfo's text as people paste it: where it begins, what a log or a mail has put around its lines, and
// where some of it is missing.
#pragma once

#include "base/strings.h"

typedef struct {
    const char *start, *end;
} ByteRange;

typedef enum {
    PASTED_END,
    PASTED_TEXT,
    PASTED_FENCE,   // of Markdown
    PASTED_ELLIPSIS // "...", "<snip>" and the like
} PastedKind;

typedef struct {
    PastedKind kind;
    ByteRange text;     // trimmed
    size_t empty_count; // of the lines just before it
    bool is_indented;
    bool is_unfinished; // the file ends in it, without a line break
    bool is_last;       // before a fence or the end
    bool is_wrapped;    // the next line seems to be the rest of it
} PastedLine;

// What is still to be read.
typedef struct {
    const char *at, *end;
    size_t prefix_words; // that a log puts before each line
    PastedLine next;     // read ahead
} Paste;

// Where vulkaninfo's output begins, in bytes that may hold more. NULL if there is none.
const char *find_vulkaninfo_text(const char *bytes, size_t size);
// For bytes in which that finds some.
Paste paste_begin(const char *bytes, size_t size);
// The next line that is neither empty nor an underline.
PastedLine paste_take(Paste *paste);

static inline bool is_blank(char byte)
{
    return byte == ' ' || byte == '\t' || byte == '\r';
}

static inline bool range_starts_with(ByteRange range, const char *prefix)
{
    return (size_t)(range.end - range.start) >= strlen(prefix) &&
           memcmp(range.start, prefix, strlen(prefix)) == 0;
}

ByteRange range_trimmed(ByteRange range);
// Copies it with plain spaces for no-break ones, and gives the end of the copy.
char *range_copy_plainly(ByteRange range, char *copy);

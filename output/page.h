// The frame that every HTML page shares: one offline file, drawn by its scripts from a JSON document.
#pragma once

#include "printer.h"

enum { MOST_PAGE_SCRIPTS = 8 };

typedef struct {
    const char *title;                      // any text
    const char *style;                      // follows pages/base.css
    const char *scripts[MOST_PAGE_SCRIPTS]; // follow pages/base.js in order, and share its global scope
    Json *notes;                            // or NULL: a second document, for readDocument("notes")
} Page;

// The scripts get `document` from readDocument(), and find an empty <body>. The page's policy lets it
// load nothing, run no other script and parse no markup, so style attributes and innerHTML do not work.
void write_page(Printer *printer, Page page, Json *document);

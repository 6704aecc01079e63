// What a command has worked out, until the host renders it.
#pragma once

#include "capsdump.h"
#include "printer.h"

struct capsdump_result {
    Arena arena;
    Json *document;
    Renderer render;
    bool colour;
    unsigned width;
    Names input_files;
    const char *input_folder; // the one that was current, which the host may since have left
    // The document may point into these.
    capsdump_report *held[2];
    capsdump_options *options;
};

// False if the sink failed.
bool render_result(Arena *scratch, const capsdump_result *result, Sink *sink);

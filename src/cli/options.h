// The command line, parsed.
#pragma once

#include "base/error.h"
#include "base/vector.h"

typedef enum {
    FORMAT_SUMMARY, // when none is named
    FORMAT_TEXT,
    FORMAT_JSON,
    FORMAT_HTML,
    FORMAT_PROFILE,
    FORMAT_CSV,
    FORMAT_NDJSON,
    FORMAT_PROMETHEUS,
    FORMAT_LABELS,
    FORMAT_COUNT,
} Format;

typedef struct Command Command;

typedef struct {
    const Command *command;
    Names arguments; // those after the command's name
    Format format;
    const char *output, *device, *from;
    double timeout_seconds;
    Names probes, profiles, requirements, against, baselines, columns;
    bool full, anonymous, all, every_device, help, version;
} Options;

static inline bool wants_rows(const Options *options)
{
    return options->format == FORMAT_CSV || options->format == FORMAT_NDJSON;
}

bool parse_options(Arena *arena, int argc, char **argv, Options *options, Error *error);

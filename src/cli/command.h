// A command makes one JSON document and a status. A renderer then writes the document.
#pragma once

#include "cli/options.h"
#include "model/limit.h"
#include "printer.h"

typedef enum {
    STATUS_OK = 0,
    STATUS_NO = 1,
    STATUS_BAD_INPUT = 2,
    STATUS_INCOMPLETE = 3,
    STATUS_NO_DEVICE = 4,
} Status;

typedef struct {
    Json *document;
    Status status;
} Outcome;

struct Command {
    const char *name;    // NULL for the report itself
    const char *accepts; // its long options beyond the formats, output, help and version, with spaces between
    size_t fewest_arguments, most_arguments;
    bool (*run)(Arena *arena, const Options *options, Outcome *outcome, Error *error);
    Renderer renderers[FORMAT_COUNT]; // NULL for a format that it lacks
};

extern const Command REPORT_COMMAND, GET_COMMAND, DIFF_COMMAND, CHECK_COMMAND, FLEET_COMMAND;

// The saved report at `path`, or this machine's if that is NULL, after --device and --anonymous.
Json *obtain_report(Arena *arena, const Options *options, const char *path, Error *error);
// 4 with no device, else 1 with a failed probe, else 3 with an error among the problems.
Status report_status(Json *report);
Status verdict_status(Verdict verdict);
// The one that takes precedence.
Status worse_status(Status first, Status second);
// A message for the user, on standard error.
void complain(Arena *arena, const char *message);

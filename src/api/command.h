// src/api/ is capsdump.h, and the policy that joins the other folders: what to capture, and what status to
// give.
//
// A command makes one JSON document and a status. The renderer of the chosen format later writes the
// document.
#pragma once

#include "api/options.h"
#include "base/error.h"
#include "model/limit.h"
#include "printer.h"

// One run of a command.
typedef struct {
    Arena *arena; // the result's
    const Options *options;
    Names arguments;
    const capsdump_report *report, *other_report; // as the host gave them, or NULL
    Error *error;

    // The command's to set:
    Json *document;
    capsdump_status status;
    Names input_files; // which the result is never saved over
    size_t device;     // the one that was picked
} Run;

typedef struct {
    const char *title; // such as "capsdump get"
    bool (*run)(Run *run);
    Renderer renderers[FORMAT_COUNT]; // NULL for a format that it lacks
    bool reads_many;                  // its arguments are files and folders of reports
} Command;

// The body of each public command. It sets the rest of `run`.
capsdump_status run_command(const Command *command, Run *run, capsdump_result **result);

static inline Names host_names(const char *const *names, size_t count)
{
    return (Names){(const char **)names, count, 0};
}

// The host's report, or the file of --from, or else this machine, after --device and --anonymous. A basic
// capture leaves out formats, queries and layers. NULL on failure.
Json *obtain_report(Run *run, bool is_basic);
// The file that it came from, or NULL.
const char *report_path(const Run *run);
void add_input_files(Run *run, Names paths);

capsdump_status presence_status(Presence presence);
capsdump_status verdict_status(Verdict verdict);
// The one that takes precedence.
capsdump_status worse_status(capsdump_status first, capsdump_status second);

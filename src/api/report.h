// Reports in the host's hands.
#pragma once

#include <stdatomic.h>

#include "api/options.h"
#include "base/error.h"
#include "base/json.h"

// Read-only once made, but for `holders`.
struct capsdump_report {
    Arena arena;
    Json *json;
    const char *path;      // NULL unless it came from a file
    const char *full_path; // the same, whatever folder the host moves to
    const char *selector;  // the --device that it has been through, or NULL
    bool is_live, is_anonymous;
    atomic_size_t holders; // the host, and each result that points into it
};

// One more holder, who calls capsdump_report_free. Accepts NULL.
capsdump_report *hold_report(const capsdump_report *report);

// Each is NULL on failure, and applies --device and --anonymous.
Json *capture_as_asked(Arena *arena, const Options *options, bool is_basic, Error *error);
Json *load_as_asked(Arena *arena, const Options *options, const char *path, Error *error);
// What the report has been through is not done again: an anonymous one has no UUID to select by.
Json *narrow_held_report(Arena *arena, const Options *options, const capsdump_report *report, Error *error);

// No device, else a failed probe, else an error among the problems.
capsdump_status report_status(Json *report);

// src/model/ says what a report is and what its values mean: which keys are capabilities, which way a limit
// is better, how much memory a device has. It reads no file and asks no driver.
//
// The report is one JSON value, laid out as docs/report-format.md says.
// Capture and the importers draft it; everything else reads the finished one.
#pragma once

#include "base/error.h"
#include "base/json.h"

enum { REPORT_SCHEMA_VERSION = 2 };

// Every top-level key in its order: null for what is unknown, with no devices and no problems.
Draft *report_draft(DraftStore *drafts);
// Likewise for a device, which is not yet in any report.
Draft *report_draft_device(DraftStore *drafts);
// Gives a `host` the keys that it lacks, as null.
void report_complete_host(DraftStore *drafts, Draft *host);
// Gives each device its index and summary.
void report_describe_devices(Arena *arena, DraftStore *drafts, Draft *report);
void report_fingerprint_devices(Arena *arena, DraftStore *drafts, Draft *report);

typedef struct {
    const char *severity; // "error", "warning" or "note"
    const char *code, *where, *message, *hint;
} Problem;

// Returns the problem's object. One that concerns a single device also needs a "device" index.
Draft *report_draft_problem(DraftStore *drafts, Problem problem);
// For a device whose LocalMemory is impossible.
void note_impossible_heap(DraftStore *drafts, Draft *problems, uint64_t device_index);
bool report_has_errors(Json *report);

// Removes the other devices and their problems. Fails, listing the devices, if none matches.
bool report_select_devices(Arena *arena, Draft *report, const char *selector, Error *error);

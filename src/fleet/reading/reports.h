// src/fleet/reading/ reads thousands of reports on all cores, for the audit and the survey.
//
// This finds them in files, folders and archives, and imports only the sections that are needed.
#pragma once

#include "base/error.h"
#include "fleet/reading/threads.h"
#include "registry.h"

typedef struct {
    Names paths;          // files, folders and archives; "-" is standard input
    unsigned reads;       // READS bits of query/footprint.h. Other sections may be null or absent
    const char *activity; // for the progress line
    bool summaries_only;  // not even the extensions, which are there otherwise
    bool is_anonymous;    // messages do not name the paths; the reports are left as they are
    // Of features and properties that `reads` leaves out, visit_reports still gives these and the summary's.
    VECTOR(const StructInfo *) structs;
} ReportRequest;

// For a message.
const char *paths_text(Arena *arena, const ReportRequest *request);

// A report, or a file that gave none. Its text is valid UTF-8.
typedef struct {
    const char *path;    // "a.tar/node7.json" for a member, "all.ndjson#3" for one of several
    const char *place;   // the end of `path` that lies below the folder or archive that was named
    const Node *report;  // with no fingerprints for another tool's devices, and no notes on single values
    const char *refusal; // why there is no report, beginning with the path
    bool is_stray;       // plainly no report, such as a README, and not named by the caller: pass it over
    void *description;   // what the caller made of the report
} FoundReport;

typedef VECTOR(FoundReport) FoundReports;

// Called from all threads for each report, while it is still in the processor's cache.
typedef void *(*ReportDescriber)(Pool *pool, const FoundReport *found, void *context);

// Sets `reports`, sorted by path, and adds to `files` those on disk that are not stray.
// Fails if a path does not exist, or if there is no file at all.
bool read_reports(Arena *arena, Threads threads, ReportRequest request, ReportDescriber describe,
                  void *context, FoundReports *reports, Names *files, Error *error);

// A report that lasts only for the call, as the bytes that it was read from do.
typedef struct {
    Json *json;
    size_t file_size;
    uint64_t file_hash;
} PassingReport;

typedef void (*ReportVisitor)(Pool *pool, PassingReport report, void *context);

// The same for a caller that keeps little of each. `visit` is called from all threads, in no fixed order,
// and `others` gets only the files that gave no report.
bool visit_reports(Arena *arena, Threads threads, ReportRequest request, ReportVisitor visit, void *context,
                   FoundReports *others, Names *files, Error *error);

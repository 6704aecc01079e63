// Reads report files into nodes, and does the work for a section that many files share only once.
#pragma once

#include "base/error.h"
#include "fleet/reading/workers.h"

// Threads share one.
typedef struct ReportReader ReportReader;

// With `summaries_only`, a device has just its `index` and `summary`.
ReportReader *reader_new(Arena *arena, bool summaries_only);
// What report_load gives, or NULL with its error. Of another tool's file, the `fingerprint` is null, and the
// file's name and the importer's notes may be missing.
const Node *reader_read(ReportReader *reader, Worker *worker, const char *path, Error *error);
// The nodes live on.
void reader_release(ReportReader *reader);

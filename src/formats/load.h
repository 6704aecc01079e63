// src/formats/ turns bytes into reports and requirements: it unpacks them, tells their format by the table in
// readers.h, and imports or migrates them. It judges nothing. All of it is safe with one Arena a thread.
#pragma once

#include "formats/file_names.h"
#include "formats/json_file.h"
#include "formats/readers.h"

// `path` may be "-" for standard input. NULL, with the file, line and cause in `error`, unless it holds one
// report. In a report, `devices` is an array of objects, and each section has its documented type or is null.
Json *report_load(Arena *arena, const char *path, Error *error);
// The same, for a file that has been read. The report does not point into it.
Json *report_from_bytes(Arena *arena, FileBytes file, Error *error);

typedef struct {
    bool with_fingerprint;       // of an imported device
    const SectionFilter *filter; // NULL for the whole report
} ReadOptions;

typedef struct {
    Error error;
    bool is_no_report; // plainly something else, such as a README; not a report that is empty or damaged
} ReadFailure;

// The same, for one file that an Unpacker gave.
Json *report_read(Arena *arena, FileBytes file, ReadOptions options, ReadFailure *failure);

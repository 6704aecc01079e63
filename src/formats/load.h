// Reading a saved report, in any of the formats that capsdump knows. Safe with one Arena a thread.
#pragma once

#include "formats/json_file.h"
#include "formats/section_filter.h"

typedef enum {
    FILE_OTHER,
    FILE_CAPSDUMP,
    FILE_CAPSVIEWER,
    FILE_VULKANINFO,       // this and the next two describe one device in the Vulkan Profiles schema
    FILE_GPUINFO,          //
    FILE_EXPORTED_PROFILE, // from `capsdump --format profile`: both a report and requirements
    FILE_REQUIREMENTS,     // any other file in that schema
} FileKind;

// By content alone.
FileKind file_kind(Json *root);
// For "this is …": "a VulkanCapsViewer report".
const char *file_kind_text(FileKind kind);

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
// The same, for what json_file_parse gave. An imported device gets a fingerprint only if that is asked for.
Json *report_from_json(Arena *arena, Json *root, const char *path, bool with_fingerprint, Error *error);

// `host.name`, or else the file's name less its folder and extension. Never NULL; `path` may be.
const char *report_host_name(Arena *arena, Json *report, const char *path);

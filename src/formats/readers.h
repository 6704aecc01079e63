// The table of the formats that capsdump reads. Each is told by its content alone.
#pragma once

#include "formats/import/import.h"

// In the order in which they are tried.
typedef enum {
    FILE_CAPSDUMP,
    FILE_VULKANINFO,       // this and the next two describe one device in the Vulkan Profiles schema
    FILE_GPUINFO,          //
    FILE_EXPORTED_PROFILE, // from `capsdump --format profile`: both a report and requirements
    FILE_REQUIREMENTS,     // any other file in that schema
    FILE_CAPSVIEWER,
    FILE_DEVSIM,
    FILE_VULKANINFO_HTML,
    FILE_VULKANINFO_TEXT,
    FILE_OTHER,
} FileKind;

// A format is JSON or text, and has the pair of functions for that.
typedef struct {
    const char *description; // for "this is …"
    const char *format;      // for `source.format`
    bool (*matches_json)(Json *root);
    bool (*import_json)(Import *import, Json *root, Error *error); // NULL if it is not imported
    const char *(*find_in_text)(const char *bytes, size_t size);
    bool (*import_text)(Import *import, const char *bytes, size_t size, Error *error);
} FormatReader;

const FormatReader *format_reader(FileKind kind);
FileKind file_kind(Json *root);
FileKind text_file_kind(const char *bytes, size_t size);
// Such as "a VulkanCapsViewer report".
const char *file_kind_text(FileKind kind);

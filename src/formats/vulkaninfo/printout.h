// src/formats/vulkaninfo/ reads what vulkaninfo prints, as text or HTML. It gathers each GPU's structs in the
// layout of the Profiles schema, with the types that the registry gives their members, and imports that.
#pragma once

#include "formats/import/import.h"
#include "formats/vulkaninfo/lines.h"

enum { MAX_PRINTED_GPUS = 256 };

// A type of flags that the file has, and all the bits of it that the file names.
typedef struct {
    const EnumInfo *type;
    uint64_t bits;
} PrintedBits;

typedef struct {
    Draft *block;    // as in `capabilities`; NULL before the first GPU
    Draft *core;     // its VkPhysicalDeviceProperties
    Draft **formats; // for each value of VkFormat, its structs or NULL
    size_t number;
    bool is_gap_judged, may_have_ended; // in a gap of the paste
    bool is_summary, has_all_extensions, lacks_video_profiles, lacks_video_formats;
} PrintedGpu;

// One file that is being read.
typedef struct {
    Import *import;
    DraftStore *drafts;
    PrintedLines lines;
    PrintedGpu gpu;                   // the one in hand
    Draft *queries[MAX_PRINTED_GPUS]; // by number, since surfaces and layers come before their GPU
    Draft *groups;                    // with the GPUs' names for their indexes
    size_t stated_gpu_count;
    VECTOR(PrintedBits) bits;
} Printout;

// Each fails with a cause that does not name the file.
bool import_vulkaninfo_text(Import *import, const char *bytes, size_t size, Error *error);
bool import_vulkaninfo_html(Import *import, const char *bytes, size_t size, Error *error);

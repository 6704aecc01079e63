// Other tools' files, turned into reports. docs/importing.md says what each holds and lacks.
#pragma once

#include "base/error.h"
#include "base/json.h"
#include "base/vector.h"
#include "formats/section_filter.h"
#include "registry.h"

// One file on its way to becoming a report. `device` is the one in hand.
typedef struct {
    Arena *arena;
    DraftStore *drafts;
    Draft *report, *source, *host, *device;
    SourceSet sources;           // the device's version and extensions, and every instance extension
    Names unreadable;            // members whose values made no sense, and so are null
    Names unknown;               // names that the registry lacks, and so are left out
    const SectionFilter *filter; // NULL for the whole report; else the notes on those names are left out
    bool with_fingerprint;
    bool reuses_pieces; // the importer never reads its structs back, so they may be stand-ins: see reuse.h
} Import;

// Each fills `import`, or fails with a cause that does not name the file.
bool import_capsviewer(Import *import, Json *root, Error *error);
bool import_vulkaninfo(Import *import, Json *root, Error *error);
bool import_gpuinfo(Import *import, Json *root, Error *error);
bool import_exported_profile(Import *import, Json *root, Error *error);

// `file` is the file's name, and `host` the machine's; either may be NULL.
Import import_begin(Arena *arena, const char *format, const char *file, const char *host);
// For a file of several devices: adds another, and takes it in hand. The last must not change again.
void import_next_device(Import *import);
Json *import_finish(Import *import);

// Whether the caller has a use for a section that the importer is about to make.
bool import_wants(const Import *import, SectionOffer offer);

// Adds a note about the device to `problems`.
void import_note(Import *import, const char *code, const char *message, const char *hint);
// The same, about the whole file.
void import_note_file(Import *import, const char *code, const char *message, const char *hint);
// Keeps a name for the notes that import_finish writes.
void import_remember(Import *import, Names *names, const char *name);
// Sets a key to text from the file, or to null if that is NULL or empty.
void import_set_text(Import *import, Draft *object, const char *key, const char *text);
// `host.os` and `host.platform`, from the name that Qt gives a system, and a version that may be missing.
void import_set_os(Import *import, const char *name, const char *version);
// `source.loses`, made on first use.
Draft *import_losses(Import *import);

// From an object of revisions, or a list of VkExtensionProperties. Sorted by name.
Draft *import_extensions(Import *import, Json *extensions);
// Sets the device's `extensions`, and `sources`. Call it before reading structs or formats.
void import_device_extensions(Import *import, Json *extensions, Json *api_version);

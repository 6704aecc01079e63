// Lets whoever reads thousands of files spare the importers work on the sections that it has no use for.
#pragma once

#include "base/hash.h"
#include "registry.h"

// What an importer is about to make.
typedef struct {
    const char *key;          // a device's "features", "formats" and so on, or the report's "instance.layers"
    Json *origin;             // the part of the file that it is made from, in a file of one device; else NULL
    const SourceSet *sources; // the device's version and extensions, if the section depends on them too
    bool is_divisible;        // if it is not wanted, the importer still makes its `kept_structs`
} SectionOffer;

// A section that is not wanted is null, unless it is divisible.
typedef struct {
    bool (*wants)(void *context, SectionOffer offer);
    void *context;
    const bool *kept_structs; // by their place in registry_structs; also nested ones, such as the limits
    // Both may be NULL. They give a stand-in for a smaller piece, by the hash of what it is made from: the
    // first only if the caller has it. Only the caller can read a report with stand-ins.
    Draft *(*find_piece)(void *context, DraftStore *drafts, Hash128 origin);
    Draft *(*keep_piece)(void *context, DraftStore *drafts, Hash128 origin, Draft *piece);
} SectionFilter;

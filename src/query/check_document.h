// The document of `capsdump check`, as docs/checking.md describes it.
#pragma once

#include "query/check.h"

typedef struct {
    Json *report;
    const char *host;
    Profiles profiles;
    bool every_device;    // every GPU must pass, not just one
    bool counts_software; // --device named the devices
} MachineCheck;

Json *check_document(Arena *arena, MachineCheck check, Verdict *verdict);

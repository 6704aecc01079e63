// What `check` and `pick` both begin with: a report, and the requirements to hold it to.
#pragma once

#include "api/command.h"
#include "query/check.h"

typedef struct {
    Json *report;
    const char *host;
    Profiles profiles;
} Gate;

// `files` are Vulkan Profiles files or names. With `may_be_basic`, drivers are asked only what --require
// needs.
bool prepare_gate(Run *run, Names files, bool may_be_basic, Gate *gate);

// One command with one chain: count, allocate, fill, check and decode.
#pragma once

#include "worker/buffers.h"

typedef struct {
    Session *session;
    Question *question;
    const QueryInfo *form; // the question's query, or its older form
    PFN_vkVoidFunction command;
    Structs chain;
    StepKind kind;
    const char *alone;    // the struct, where the chain has been narrowed down to one
    bool needs_narrowing; // set if the driver abused a whole chain; the answer is then worthless
} Call;

// As ask: the answer, null or NULL.
Draft *make_call(Call *call);

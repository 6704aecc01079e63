// `capsdump pick`: the best GPU that meets the requirements. docs/picking.md has the rules and the document.
#pragma once

#include "query/check.h"
#include "query/steering.h"

typedef struct {
    Json *report;
    const char *host;
    Profiles profiles;
    bool is_narrowed; // by --device, which also asks for any software renderer that it leaves
} PickRequest;

typedef struct {
    Json *document;
    Json *device;       // NULL if none will do
    const char *caveat; // as in Steering
} PickAnswer;

PickAnswer answer_pick(Arena *arena, PickRequest request);

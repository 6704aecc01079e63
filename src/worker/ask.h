// Putting one question to a driver, whatever its command, and not trusting the reply.
#pragma once

#include "worker/session.h"

typedef struct {
    const QueryInfo *query;
    Draft *input;           // as the report has it, or NULL
    unsigned input_number;  // tells it from the query's other inputs
    const StructInfo *root; // what a VkBaseOutStructure parameter stands for
    const Names *chain;     // the only structs to chain; NULL for all that the device has
    bool is_essential;      // the caller cannot go on without it, and reports its failure
    VkResult result;        // set by ask
} Question;

// Whether the command, or its older form, exists with these sources.
bool can_ask(const SourceSet *sources, const QueryInfo *query);

// The answer; null if it failed, which has then been reported; NULL if the driver does not support the input.
Draft *ask(Session *session, Question *question);
// A query without inputs, by name; null also where it does not exist.
Draft *ask_plainly(Session *session, const char *name);
// An extension list as name to revision, or null. `layer` may be NULL.
Draft *ask_extensions(Session *session, const char *query_name, const char *layer);

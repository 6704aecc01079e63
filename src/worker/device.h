#pragma once

#include "worker/session.h"

// Makes a device the one in hand, and learns its version and extensions.
// Returns the API version that may be used with it, or 0 if either is unknown.
uint32_t open_device(Session *session, int index, const SourceSet *enabled, const SourceSet *offered);
// Sends its sections, as deep as the assignment says.
void capture_device(Session *session);
// Adds to the set each extension in an answer of ask_extensions, and reports those that the registry lacks.
void learn_extensions(Session *session, SourceSet *set, Draft *revisions);
// The open device's queue families as the report has them, with their data-graph operations.
Draft *ask_queue_families(Session *session);

// Telling a zero that the driver wrote from one that it left. Outputs start zeroed, as drivers expect;
// those that come back all zero are filled with a pattern and asked for again.
#pragma once

#include "worker/buffers.h"

enum { POISON_BYTE = 0xcd };

// Poisons what is in doubt and returns the bytes that stood there, for each region; NULL if nothing is.
uint8_t **poison_doubtful(Buffers *buffers);
// After the second call: marks what is still poisoned, and puts the first answer back.
void mark_unwritten(Buffers *buffers, uint8_t *const *saved);
// The extension that gives the device this struct, if only at an older revision than the registry's; else
// NULL.
const Source *outdated_provider(const Session *session, const StructInfo *structure);

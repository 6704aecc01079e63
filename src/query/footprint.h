// What an answer depends on, so that a reader can skip the rest of a report, and share answers between equal
// cards.
#pragma once

#include <stdbool.h>

// Every answer may also read the report's `source`, the instance's extensions, and the device's `extensions`
// and API version: they tell what is unsupported from what is unknown.
enum {
    READS_SUMMARY = 1 << 0,
    READS_FEATURES = 1 << 1,
    READS_PROPERTIES = 1 << 2,
    READS_MEMORY = 1 << 3,
    READS_QUEUE_FAMILIES = 1 << 4,
    READS_FORMATS = 1 << 5,
    READS_QUERIES = 1 << 6,
    READS_PROBES = 1 << 7,
    READS_OTHER_DEVICES = 1 << 8, // `gpus`: the report's `devices`, of which gpu_inventory reads little
    READS_THE_REST = 1 << 9,      // the host, drivers, problems, layers; a device's index, fingerprint…
    READS_ALL = (1 << 10) - 1,
};

typedef struct {
    unsigned reads;     // READS bits
    bool is_individual; // equal cards on equal drivers may differ in it: identity, memory, probes, the host
} Footprint;

static inline Footprint join_footprints(Footprint first, Footprint second)
{
    return (Footprint){first.reads | second.reads, first.is_individual || second.is_individual};
}

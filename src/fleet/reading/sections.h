// Spares the importers the sections that a question does not read, and those that an earlier file had too.
// Of 6,065 real reports, only 750 differ in their formats, which are most of the work.
#pragma once

#include "fleet/reading/reports.h"
#include "formats/section_filter.h"

// For one file.
typedef struct {
    Pool *pool;
    const ReportRequest *request;
    const bool *kept_structs;
    unsigned touched;
    bool makes_nodes; // with share_report; else nothing is taken from earlier files
    VECTOR(struct {
        const char *key;
        Hash128 origin;
        const Node *earlier; // NULL if the importer was left to make it
    })
    offered;
    Nodes cut; // by cut_repeats
} SectionChoice;

// For `kept_structs`: the request's, and those that a summary is made from.
const bool *structs_to_keep(Arena *arena, const ReportRequest *request);
// For `touched`: the READS bits of all sections of which the request needs anything.
unsigned sections_touched(const ReportRequest *request);
SectionFilter section_filter(SectionChoice *choice);
// The report that was read with that filter, less what is not read, and with what earlier files had.
const Node *share_report(SectionChoice *choice, Json *report);

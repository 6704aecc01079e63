// A fleet in memory, shared by the parts of the audit.
#pragma once

#include "fleet/audit/fleet.h"

typedef struct Host Host;

typedef struct {
    const Host *host;
    const Node *device, *summary;
    const Node *variant; // see variant.h
    bool is_software;
    size_t cohort;        // set by find_cohorts
    const Node **results; // for each profile; set by check_fleet
    Verdict verdict;      // the worst of them
} Gpu;

struct Host {
    const char *name, *file;
    const char *place;   // the file's path below the folder that was named
    const char *refusal; // why there is no report
    const Node *report;
    bool names_itself;
    int64_t captured_at; // in seconds; 0 if unknown
    struct {
        Gpu *items;
        size_t count;
    } gpus;
    Verdict verdict; // set by check_fleet
};

typedef VECTOR(Host) Hosts;
typedef VECTOR(Gpu *) Peers;

// All machines at one time.
typedef struct {
    Hosts hosts;      // by name
    Names skipped;    // the names of its skipped files, less folder and extension; sorted
    VECTOR(Gpu) gpus; // host by host
} Snapshot;

typedef struct {
    const char *host, *file, *newer_file;
} Superseded;

typedef struct {
    Peers gpus;      // of one model, on one version of one driver
    Draft *split_on; // the paths on which they have no clear majority
} Cohort;

struct Fleet {
    FleetRequest request;
    Arena *arena;
    DraftStore *drafts; // for the document
    Pool pool;          // the main thread's
    Workers workers;
    Snapshot now, baseline;
    Hosts skipped;
    VECTOR(Superseded) superseded;
    VECTOR(Cohort) cohorts; // the largest first
    Verdict verdict;
};

// Documents refer to hosts and GPUs by these.
static inline size_t host_number(const Fleet *fleet, const Host *host)
{
    return (size_t)(host - fleet->now.hosts.items);
}

static inline size_t gpu_number(const Fleet *fleet, const Gpu *gpu)
{
    return (size_t)(gpu - fleet->now.gpus.items);
}

// Drivers set aside a varying part of a card's memory. Less than this share of it is a real difference.
#define LOWEST_MEMORY_SHARE 0.95

const Node *gpu_device_id(const Gpu *gpu);
// Its card's PCIe `link`, or NULL.
const Node *gpu_link(const Gpu *gpu);
// Whether its memory is its own, and not a share of the host's.
bool gpu_has_own_memory(const Gpu *gpu);
// Whether its report only stands in for one that could not be collected.
bool host_gave_no_report(const Host *host);

// Of GPUs in the fleet's order.
size_t count_hosts(Peers gpus);

typedef VECTOR(Peers) PeerGroups;

// Groups with equal keys, the largest first; equally large ones in the order of their first members.
PeerGroups group_gpus(Arena *arena, Peers gpus, Digest (*key_of)(const Gpu *gpu));
Digest by_variant(const Gpu *gpu);
Peers all_gpus(Fleet *fleet);

// cohorts.c
void find_cohorts(Fleet *fleet);
void draft_inventory(Fleet *fleet, Draft *document);
// compliance.c
void check_fleet(Fleet *fleet);
void draft_compliance(Fleet *fleet, Draft *document);
// drift.c
void draft_drift(Fleet *fleet, Draft *document);
// catalogue.c
void draft_catalogue(Fleet *fleet, Draft *document);

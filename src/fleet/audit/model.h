// A fleet in memory, shared by the parts of the audit.
#pragma once

#include "fleet/audit/fleet.h"

enum { HOUR_SECONDS = 60 * 60, DAY_SECONDS = 24 * HOUR_SECONDS, OLD_REPORT_SECONDS = 7 * DAY_SECONDS };

typedef struct Host Host;
typedef struct StandIns StandIns;

// How a device fares against one profile. Equal devices may share one.
typedef struct {
    const Profile *profile;
    Verdict verdict;
    const Node *unmet;        // a list, as `check` writes it
    const bool *blocks_alone; // for each of `unmet`
} DeviceResult;

typedef struct {
    Host *host;
    const Node *node, *summary; // in its host's report
    const Node *name, *device_id;
    const Node *link;    // its card's PCIe link, or NULL
    const Node *variant; // see variant.h
    bool is_software, is_hidden;
    size_t preferred; // the place in its host of the device that stands for its GPU
    bool is_gpu;      // it stands for a GPU that programs see, by model/gpus.h
    size_t cohort;    // set by find_cohorts
    Verdict verdict;  // its worst on the profiles; set by check_fleet
} HostDevice;

// A card that the host's own report lists, and that should have a device but has none.
typedef struct {
    const char *address, *code, *message; // the last two are of its problem, or NULL
    bool is_broken;                       // else it only lacks a driver or a setting
} DevicelessCard;

// What a report says about which machine it is from. Text that it lacks is NULL.
typedef struct {
    const Node *id, *own_name;
    const Node *file_stem; // its file's name without the extension
    bool is_name_distinct; // somebody chose `own_name`, and not an installer
    bool is_file_distinct; // `file_stem` is likely to be this host's name
    Nodes serials;         // those of its GPUs' UUIDs that no other card has
} HostEvidence;

typedef struct {
    const char *file;
    bool shows_fewer_gpus; // than the report that counts
} SupersededReport;

enum { HOST_NAME_COUNT = 3 };

struct Host {
    const char *name;  // unlike any other in its snapshot
    const char *alias; // what other tools are likely to call it, where `name` is a path
    // What a policy may call it: those two, and the name that it gives itself. A repeat is NULL.
    const char *policy_names[HOST_NAME_COUNT];
    const char *file;
    const char *place; // the file's path below the folder that was named
    VECTOR(SupersededReport) superseded;
    const Node *report;
    const Node *machine_model; // or NULL
    HostEvidence evidence;
    int64_t captured_at; // in seconds
    bool is_dated, has_wrong_clock;
    Host *misdated; // a report of this machine that has a wrong clock, or NULL
    struct {
        HostDevice *items;
        size_t count;
    } devices;
    size_t gpu_count;
    VECTOR(DevicelessCard) deviceless_cards;

    const Host *standard;         // one that has the GPUs that this one should have; set by find_gpu_faults
    size_t due_gpu_count;         // if it has lost GPUs, how many it should have; set by find_gpu_faults
    Host *counterpart;            // in the other snapshot, or NULL; set by pair_hosts
    const DeviceResult **results; // on the profiles, as check_host gives them; set by check_fleet
    Verdict verdict;
    FindingSeverity severity; // the worst of its findings that are not accepted
};

typedef VECTOR(Host) Hosts;
typedef VECTOR(Host *) HostSet;
typedef VECTOR(HostDevice *) Peers;

typedef struct {
    Peers devices;   // of one model, on one version of one driver
    Draft *split_on; // the paths on which they have no clear majority
} Cohort;

typedef enum { FINDING_UNCOMPARED, FINDING_IS_NEW, FINDING_IS_STILL_THERE, FINDING_IS_RESOLVED } FindingState;

// One fault in one place. findings.h adds them.
typedef struct {
    FindingKind kind;
    const char *path;
    const Node *value, *expected; // NULL for what is absent
    const char *detail;           // or NULL
    const char *relation;         // how a policy wants `value` to stand to `expected`, or NULL
    const char *pci_address;      // of a card without a device, or NULL
    Host *host;                   // NULL for one that has no report
    const char *host_name;
    const char *policy_name;  // what the policy calls a host that has no report
    const HostDevice *device; // NULL if it concerns the whole host
    FindingState state;
    const Expectation *expectation; // the rule that raised it, or NULL
    const Acceptance *acceptance;   // or NULL
    bool is_repeat;                 // another finding says the same, so this one only counts against its rule
} Finding;

typedef VECTOR(Finding) Findings;

// Hosts that call themselves alike, and cannot be shown to be one machine.
typedef struct {
    const char *name;
    HostSet hosts;
} Namesakes;

// All machines at one time.
typedef struct {
    Hosts hosts;                // by name
    VECTOR(HostDevice) devices; // host by host
    Names skipped;              // the stems of its skipped files, sorted
    VECTOR(Namesakes) namesakes;
    VECTOR(Cohort) cohorts; // the largest first
    Findings findings;
} Snapshot;

typedef struct {
    const char *file, *reason;
} SkippedFile;

struct Fleet {
    FleetRequest request;
    Arena *arena;
    DraftStore *drafts; // for the document
    Pool pool;          // the main thread's
    Threads threads;
    Snapshot now, baseline;
    VECTOR(SkippedFile) skipped;
    Names files, passed_over;
    StandIns *stand_ins; // see stand_ins.h
    Verdict verdict;
};

// Documents refer to today's hosts and devices by these.
static inline size_t host_number(const Fleet *fleet, const Host *host)
{
    return (size_t)(host - fleet->now.hosts.items);
}

static inline size_t device_number(const Fleet *fleet, const HostDevice *device)
{
    return (size_t)(device - fleet->now.devices.items);
}

#define COMPARE(first, second) (((first) > (second)) - ((first) < (second)))

// Drivers set aside a varying part of a card's memory. Less than this share of it is a real difference.
#define LOWEST_MEMORY_SHARE 0.95

// Whether its memory is its own, and not a share of the host's.
bool has_own_memory(const HostDevice *device);
// Whether its report only stands in for one that could not be collected.
bool host_gave_no_report(const Host *host);
size_t count_broken_cards(const Host *host);
// Whether `report` has fewer working GPUs than `other`, or more broken cards.
bool shows_fewer_gpus(const Host *report, const Host *other);
// Of two hosts' `machine_model`s.
static inline bool may_be_one_model(const Node *first, const Node *second)
{
    return first == second || !first || !second;
}
// Whether its report has a date that can be true.
bool is_well_dated(const Host *host);
// The latest such date, or 0.
int64_t newest_date(Hosts hosts);
// Whether a skipped file may be this host's.
bool was_skipped(const Snapshot *snapshot, const char *file_stem);
// Makes the verdict a failure, if the request fails on so much.
void weigh_severity(Fleet *fleet, FindingSeverity severity);

// Of devices in their snapshot's order.
size_t count_hosts(Peers devices);

typedef VECTOR(Peers) PeerGroups;

// Groups with equal keys, the largest first; equally large ones in the order of their first members.
PeerGroups group_devices(Arena *arena, Peers devices, Hash128 (*key_of)(const HostDevice *device));
Hash128 by_variant(const HostDevice *device);
// Cards that are sold under one name can be different hardware, with different device IDs.
Hash128 by_hardware(const HostDevice *device);
Peers all_devices(Arena *arena, const Snapshot *snapshot);

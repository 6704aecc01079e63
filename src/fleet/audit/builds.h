// Sorts hosts by the GPUs that they have, and works out which of them should have more.
#pragma once

#include "fleet/audit/model.h"

// Hosts of one model of machine that have the same GPUs.
typedef struct HostBuild {
    const Node *machine_model;
    Names gpus;       // their names from the pool, sorted. An odd card counts as what it should be
    size_t main_gpus; // how many are not side GPUs, which are integrated or only for a display
    HostSet hosts;
    size_t number;
    const char *usual_card;         // if it has a card of another model among those of this one
    const struct HostBuild *fuller; // that has these GPUs and more
    bool has_lost_gpus;             // else it may be a smaller machine than `fuller`
    const struct HostBuild *usual;  // if this build is a freak: the one that most hosts have
} HostBuild;

typedef VECTOR(HostBuild) HostBuilds;

// The fullest first.
HostBuilds judge_builds(Arena *arena, Hosts hosts);
// Of a device of one of the build's hosts.
bool is_odd_card(const HostBuild *build, const HostDevice *device);

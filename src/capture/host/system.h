// The machine around the GPUs: what it is, and where on it capsdump runs.
#pragma once

#include "base/json.h"

// Several may hold at once.
typedef enum {
    RUNS_IN_CONTAINER = 1 << 0,
    RUNS_IN_KUBERNETES = 1 << 1,
    RUNS_IN_FLATPAK = 1 << 2,
    RUNS_IN_SNAP = 1 << 3,
    RUNS_IN_NIX = 1 << 4, // from Nix's store, on a system other than NixOS
    RUNS_IN_WSL = 1 << 5,
    RUNS_IN_VM = 1 << 6,
} Surroundings;

// Systems that name their packages alike.
typedef enum {
    FAMILY_UNKNOWN,
    FAMILY_DEBIAN,
    FAMILY_UBUNTU,
    FAMILY_FEDORA,
    FAMILY_ARCH,
    FAMILY_SUSE,
    FAMILY_NIXOS,
    FAMILY_WINDOWS,
    FAMILY_MACOS,
    FAMILY_COUNT
} SystemFamily;

// What is not known is NULL or 0.
typedef struct {
    const char *name;            // such as "Ubuntu 24.04.3 LTS"
    const char *maker, *product; // as the firmware has them, placeholders and all
    Names identifiers;           // that are this machine's own; only their hash is shown
    SystemFamily family;
    unsigned surroundings;
    bool has_nomodeset;  // the kernel was told to start no GPU driver
    uint64_t free_bytes; // the memory that programs can take without swapping
} HostSystem;

// Sets the time, and all of `host` but its cards.
void draft_host(Arena *arena, DraftStore *drafts, Draft *report, const HostSystem *system);

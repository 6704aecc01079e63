// src/capture/host/ gathers evidence about the machine, and judges none of it. What differs between operating
// systems is behind this table, which one of linux/, windows/ and macos/ defines.
#pragma once

#include "capture/host/cards.h"
#include "capture/host/system.h"

typedef enum {
    LOADER_DRIVERS,
    LOADER_IMPLICIT_LAYERS,
    LOADER_SETTINGS,       // the first that exists counts
    LOADER_FIXED_SETTINGS, // those of them that the loader finds whatever HOME and XDG_* say
} LoaderFileKind;

typedef struct {
    // Fills in what it knows. `system` comes zeroed.
    void (*describe_system)(Arena *arena, HostSystem *system);
    // Where the loader looks when no VK_* variable says otherwise, in its order: folders, or JSON files.
    Names (*loader_files)(Arena *arena, LoaderFileKind kind);
    // Runs while the first worker does, so it must neither wake a GPU nor wait for a driver.
    CardList (*find_cards)(Arena *arena);
    // Adds what is known best once the drivers have run, such as the link. May be NULL. After a hang
    // `may_ask_driver` is false, since a question to the kernel's driver could hang too.
    void (*inspect_card)(Arena *arena, Card *card, bool may_ask_driver);
    // Marks as partitioned the cards that nvidia-smi says are in MIG mode, which nothing else shows while
    // they have no instance. It takes up to `seconds`. May be NULL.
    void (*find_cards_in_mig_mode)(Arena *arena, CardList *cards, double seconds);
} HostPlatform;

extern const HostPlatform host_platform;

// The loader's search on Linux and macOS, for a `loader_files`.
Names xdg_loader_files(Arena *arena, LoaderFileKind kind);
// NULL in an elevated process, where the loader too ignores its variables.
const char *loader_variable(const char *name);

// The drivers and implicit layers that the loader will find, by its documented search.
#pragma once

#include "base/json.h"
#include "base/vector.h"
#include "model/known_drivers.h"

typedef enum {
    DRIVER_UNTRIED,
    DRIVER_HAS_DEVICES,
    DRIVER_NO_HARDWARE,
    DRIVER_REFUSED,
    DRIVER_CRASHED,
    DRIVER_TIMED_OUT,
    // The rest cannot be loaded at all.
    DRIVER_OTHER_ARCHITECTURE,
    DRIVER_DISABLED,
    DRIVER_INVALID_MANIFEST,
    DRIVER_LIBRARY_MISSING,
    DRIVER_DEPENDENCY_MISSING,
} DriverStatus;

typedef struct {
    const char *path;
    const char *library;      // as dlopen takes it; NULL if the manifest is invalid
    const KnownDriver *known; // or NULL
    DriverStatus status;
    const char *detail;      // of the status, or NULL
    bool gave_error;         // it refused with an error that is more than "not for this machine"
    bool is_blamed_for_card; // its failure is told as that of a card
} Manifest;

typedef VECTOR(Manifest *) Manifests;

typedef struct {
    const char *name, *manifest;
    const char *off_switch; // the variable that disables it
} Layer;

typedef VECTOR(Layer) Layers;

Manifests find_drivers(Arena *arena);
// Only those that are active in this environment.
Layers find_implicit_layers(Arena *arena);
// False for a layer that is known only to reorder devices.
bool layer_may_hide_devices(const Layer *layer);

static inline bool is_loadable(const Manifest *manifest)
{
    return manifest->status < DRIVER_OTHER_ARCHITECTURE;
}

// The name of a variable that is set and chooses among drivers, or among devices; else NULL.
const char *driver_filter(void);
const char *device_filter(void);

// The drivers, implicit layers and settings that the loader will find, by its documented search.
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
    const char *detail;      // of the status, or NULL. For a disabled one, the variable or file that does it
    const char *loaded_file; // the library without links, if a worker that found no device loaded it
    bool gave_error;         // it refused with an error that is more than "not for this machine"
} Manifest;

typedef VECTOR(Manifest *) Manifests;

// A layer that every program gets without asking. Those that one variable forces on count as one: the
// variable's value is their name, and the variable stands for their manifest.
typedef struct {
    const char *name, *manifest;
    const char *off_switch;      // the variable that disables it when set; NULL if `forced_by` one
    const char *forced_by;       // the variable that turns it on, or NULL
    const char *hiding_variable; // one that is set and tells it to hide devices, or NULL
} ImplicitLayer;

typedef VECTOR(ImplicitLayer) ImplicitLayers;

// vk_loader_settings.json, which Vulkan Configurator writes. Zeroed, there is none that matters.
typedef struct {
    const char *path;
    Names drivers;       // manifests that it adds
    bool is_exclusive;   // and it allows no others
    bool picks_devices;  // it lists those that programs see, and the loader ignores its variables for drivers
    bool forces_layers;  // on, whatever any variable says
    bool can_be_escaped; // by a worker with other values of HOME and XDG_*
} LoaderSettings;

static inline bool steers_drivers(const LoaderSettings *settings)
{
    return settings->drivers.count || settings->is_exclusive || settings->picks_devices;
}

LoaderSettings find_loader_settings(Arena *arena);
Manifests find_drivers(Arena *arena, const LoaderSettings *settings);
// Those in the system's folders, whatever any variable or setting says.
Manifests find_installed_drivers(Arena *arena);
// Adds one unless it is there already, and says whether it did.
bool add_driver(Arena *arena, Manifests *manifests, const char *path, const LoaderSettings *settings);
// Only those that are active in this environment.
ImplicitLayers find_implicit_layers(Arena *arena);
// False for a layer that is known only to reorder devices, and for those that the user forces on.
bool layer_may_hide_devices(const ImplicitLayer *layer);

static inline bool is_loadable(const Manifest *manifest)
{
    return manifest->status < DRIVER_OTHER_ARCHITECTURE;
}

// The variable that takes the place of the loader's search for drivers, or NULL.
const char *search_override(const LoaderSettings *settings);

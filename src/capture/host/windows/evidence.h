// Windows's evidence, from its registry and its list of devices.
#pragma once

#include "capture/host/platform.h"
#include "os/os.h"

typedef VECTOR(OsDevice) SystemDevices;
typedef VECTOR(OsRegistryValue) RegistryValues;

// lists.c

// False if the list cannot be had.
bool list_system_devices(Arena *arena, OsDeviceKind kind, SystemDevices *devices);
RegistryValues registry_values(Arena *arena, const char *key);
// NULL if the key has no such text.
const char *registry_text(Arena *arena, const char *key, const char *name);
// The number after a label in a device's ID, as in "VEN_10DE"; 0 if there is none.
uint32_t number_in_id(const char *id, const char *label);

Names windows_loader_files(Arena *arena, LoaderFileKind kind);
CardList find_windows_cards(Arena *arena);

// A device's `summary`: the few facts that people ask for, spelled out.
#pragma once

#include "base/json.h"
#include "base/vector.h"
#include "model/memory.h"

enum { VENDOR_AMD = 0x1002, VENDOR_NVIDIA = 0x10de, VENDOR_INTEL = 0x8086 };

extern const Names SUMMARY_FIELDS;
// The structs of `properties` that it is made from, ending with NULL. It also reads `memory`.
extern const char *const SUMMARY_STRUCTS[];

typedef struct {
    uint32_t packed;
    uint64_t vendor_id;
    const char *driver_id;   // a VkDriverId's name, or NULL
    const char *driver_info; // or NULL
} DriverVersion;

Draft *summarise_device(Arena *arena, DraftStore *drafts, Draft *device);
// The last step of summarise_device, which a summary of schemaVersion 1 has yet to take.
void summary_complete(DraftStore *drafts, Draft *summary, LocalMemory memory, DriverVersion driver);

// Whether a summary's `type` is that of a software renderer, whatever the device calls itself.
bool is_software_type(const char *type);

// NULL for a vendor that is not known.
const char *vendor_name(uint64_t vendor_id);
const char *api_version_text(Arena *arena, uint64_t packed);

// The version as the driver's maker writes it.
const char *driver_version_text(Arena *arena, DriverVersion version);
// The name that people know a driver by, where its version hides that; else NULL.
const char *driver_release(Arena *arena, const char *driver_name, const char *driver_info);

// A device's `summary`: the few facts that people ask for, spelled out.
#pragma once

#include "base/json.h"
#include "base/vector.h"

enum { VENDOR_AMD = 0x1002, VENDOR_NVIDIA = 0x10de, VENDOR_INTEL = 0x8086 };

extern const Names SUMMARY_FIELDS;

Draft *summarise_device(Arena *arena, DraftStore *drafts, Draft *device);

// NULL for a vendor that is not known.
const char *vendor_name(uint64_t vendor_id);
const char *api_version_text(Arena *arena, uint64_t packed);

typedef struct {
    uint32_t packed;
    uint64_t vendor_id;
    const char *driver_id;   // a VkDriverId's name, or NULL
    const char *driver_info; // or NULL
} DriverVersion;

// The version as the driver's maker writes it.
const char *driver_version_text(Arena *arena, DriverVersion version);

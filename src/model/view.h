// One device of a report, ready for questions. It tells what the device has from what it lacks and from
// what the report does not say. Read-only once made, so threads may share one.
#pragma once

#include "model/precision.h"
#include "model/promotion.h"

// In rising order of what they promise.
typedef enum { PRESENCE_UNSUPPORTED, PRESENCE_UNKNOWN, PRESENCE_PRESENT } Presence;

typedef struct {
    Presence presence;
    Json *value; // NULL unless present
} Reading;

typedef struct {
    Json *report, *device;
    Precision precision;
    uint32_t api_version; // packed; 0 if unknown
    SourceSet possible;   // the versions and extensions that it has, or for all we know may have
    Json **structs;       // those of `features` and `properties`, by their place in registry_structs
    Json **extensions;    // revisions, the instance's too, by their place in registry_sources
} DeviceView;

// Of `report` it reads `source`, `instance` and, for look-ups, `host`. `device` need not be inside it.
DeviceView *view_device(Arena *arena, Json *report, Json *device);

// For a value that the report holds, or lacks (NULL) though one of `providers` might give it.
Reading view_reading(const DeviceView *view, Json *value, const Provider *providers);
// A struct of `features` or `properties`.
Reading view_struct(const DeviceView *view, const StructInfo *structure);
// A member of such a struct, or failing that its promotion_twin, which the caller works out once.
Reading view_field(const DeviceView *view, Field field, Field twin);
// Likewise a whole struct: if the report has only the aggregate, it is put together from that.
Reading view_members(Arena *arena, const DeviceView *view, const StructInfo *structure);
// The revision of a device or instance extension, which need not be in the registry.
Reading view_extension(const DeviceView *view, const char *name);
// A format's structs.
Reading view_format(const DeviceView *view, const char *name);
// A command's answer.
Reading view_query(const DeviceView *view, const char *name);

// "features" or "properties" for a struct that stands there, else NULL.
const char *section_of(const StructInfo *structure);
// "present", "unsupported" or "unknown".
const char *presence_name(Presence presence);
// Whether it draws on the CPU.
bool is_software_renderer(const DeviceView *view);

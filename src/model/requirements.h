// A Vulkan profile as it is held between reading its file and checking a device. Read-only, so threads may
// share one.
#pragma once

#include "base/vector.h"
#include "model/limit.h"

typedef enum {
    CONDITION_EXTENSION,      // `name`, at the revision `required`
    CONDITION_FIELD,          // `field`, or the member `name` inside it
    CONDITION_FALSE_FEATURE,  // `field` is false or absent
    CONDITION_COUNT,          // the list `field` has at least `required` items
    CONDITION_FORMAT,         // `field` of the format `name`
    CONDITION_QUEUE_FAMILY,   // some family meets `required`
    CONDITION_VIDEO_PROFILE,  // `required` is an entry of `videoProfiles`
    CONDITION_API_VERSION,    // a profile's own; in no block
    CONDITION_NOT_UNDERSTOOD, // so never passed; `name` says what is not
} ConditionKind;

typedef struct {
    ConditionKind kind;
    const char *path, *name;
    Json *required, *required_struct; // the latter holds the former, for a field
    Field field, twin;
    Rule rule;
    uint64_t path_hash; // paths begin alike, so this tells them apart sooner
} Condition;

// An entry of a file's `capabilities`.
typedef struct {
    const char *name;
    VECTOR(Condition) conditions;
} CapabilityBlock;

// Any one of these blocks will do.
typedef VECTOR(const CapabilityBlock *) Alternatives;
typedef VECTOR(Alternatives) AlternativesList;

// With all that it inherits.
typedef struct {
    const char *name, *label; // the latter may be NULL
    const char *path;         // of its file
    uint32_t api_version;     // packed; 0 for any
    Json *api_text;
    AlternativesList required, optional;
} VulkanProfile;

typedef VECTOR(VulkanProfile) VulkanProfiles;

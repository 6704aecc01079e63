// The few capabilities that people ask about first. The summary, the page, metrics and labels share them.
#pragma once

#include "model/view.h"

typedef enum { SUPPORT_NO, SUPPORT_YES, SUPPORT_UNKNOWN } Support;

typedef struct {
    const char *name;                                 // fit for a label or a metric
    const char *extension, *feature_struct, *feature; // an extension, or else a feature
} Headline;

extern const Headline HEADLINES[]; // ends with a NULL name

// In any letter case; NULL for any other name.
const Headline *headline_named(const char *name);
Support headline_support(const DeviceView *device, const Headline *headline);

// view_field and view_struct by name. What the registry of this build lacks is unknown.
Reading read_named_member(const DeviceView *device, const char *structure, const char *member);
Reading read_named_struct(const DeviceView *device, const char *structure);

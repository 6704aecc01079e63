// What differs between two devices or two reports. docs/comparing.md has the rules.
// Needs one Arena for each thread; the results point into the reports.
#pragma once

#include "base/vector.h"
#include "model/view.h"

typedef enum { CHANGE_ADDED, CHANGE_REMOVED, CHANGE_CHANGED } ChangeKind;
// In the order shown. A change that both gives and takes is a loss.
typedef enum { EFFECT_LOSS, EFFECT_GAIN, EFFECT_NEUTRAL } Effect;

typedef struct {
    const char *path;     // a promoted member goes by its single struct, whichever struct the report has
    Json *before, *after; // NULL on the side that lacks it
    Json *gained, *lost;  // the items that came and went, for a list of flags or names; else NULL
    ChangeKind kind;
    Effect effect;
} Change;

typedef struct {
    VECTOR(Change) changes; // losses, gains, then the rest; each in the order of their paths
    Names unknown;          // paths that only one side has a value for, and that are therefore no change
} Differences;

// `all` adds identity, and what varies between runs or follows from the driver's build.
Differences diff_devices(Arena *arena, const DeviceView *before, const DeviceView *after, bool all);
// The instance's version and extensions; with `all` also its layers, the host and the drivers.
Differences diff_machines(Arena *arena, Json *before_report, Json *after_report, bool all);

// One of the two is NULL for a device that came or went.
typedef struct {
    Json *before, *after;
} DevicePair;

typedef VECTOR(DevicePair) DevicePairs;

// Pairs two `devices` arrays by UUID, then PCI address, then model; two lone devices always pair.
// It reads only each device's `summary` and `index`.
DevicePairs pair_devices(Arena *arena, Json *before, Json *after);

const char *effect_name(Effect effect);
// Adds "path", "kind", "effect", "before" and "after" to `object`.
void draft_change(DraftStore *drafts, Draft *object, const Change *change);

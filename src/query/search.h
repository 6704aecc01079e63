// Follows a name's steps through a report's JSON. A step may skip levels, and a list that no index follows
// stands for each of its rows.
#pragma once

#include "base/vector.h"
#include "model/path.h"
#include "model/view.h"

typedef struct {
    const char *path; // such as properties.VkPhysicalDeviceProperties.limits.maxViewports
    Reading reading;
    const MemberInfo *member; // NULL where it is not known to be a member of a feature or property struct
    Json *row;                // the innermost row that it was found in without an index, or NULL
    Json *list;               // the outermost such row's list, unless that is pinned; or NULL
    const char *list_key;
    bool is_lower_bound; // the true number may be greater
} Match;

typedef VECTOR(Match) Matches;

// For the time being, `list` has only this row.
typedef struct PinnedRow {
    Json *list, *row;
    const struct PinnedRow *next;
} PinnedRow;

typedef struct {
    Arena *arena;
    Names steps;
    const PinnedRow *pinned;
    const DeviceView *owner; // if set, rows that are about other devices than this are passed over

    Matches matches;
    bool passed_end; // an index was beyond its list
    size_t nulls;    // passed on the way: the steps may have led into one
} StepSearch;

// Adds the matches below `node`. Without steps, that is the node itself.
void search_steps(StepSearch *search, Json *node, const Path *path);

// Whether the steps were not found, and the match only stands for a row with a null that may hide them.
bool is_only_a_gap(const Match *match);

// JSON's true or false, for an answer that no report holds.
Json *json_truth(bool truth);

// A query's row without an answer is unknown, and one with an empty answer is no row.
Presence row_presence(Json *row);
// Whether a row of one of the machine's lists, such as `pciGpus` or `drivers`, is about this device.
bool row_concerns_device(Arena *arena, const char *list_key, Json *row, const DeviceView *view);

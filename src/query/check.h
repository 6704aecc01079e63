// Requirements, from Vulkan Profiles files and --require, and whether a device meets them.
// docs/checking.md has the rules. Once loaded, requirements are read-only, so threads may share them.
#pragma once

#include "base/error.h"
#include "base/vector.h"
#include "model/limit.h"
#include "query/footprint.h"

typedef struct {
    Names files;       // Vulkan Profiles files; a profile may inherit from one in any of them
    Names profiles;    // the ones to check; none means all
    Names expressions; // as --require takes them
    Json *report;      // if not NULL, expressions may also name keys that only this report has
} RequirementSources;

typedef struct {
    const char *name;  // "--require" for the expressions, which make one profile, the last
    const char *label; // or NULL
    const char *file;  // or NULL
    const struct Demands *demands;
} Profile;

typedef VECTOR(Profile) Profiles;

bool load_requirements(Arena *arena, RequirementSources sources, Profiles *profiles, Error *error);
Footprint profile_footprint(const Profile *profile);

typedef struct {
    const char *path;
    Json *required;
    Reading actual;
    Verdict verdict;         // fail or unknown
    const char *relation;    // how `actual` should stand to `required`: "at least", "with", "exactly"…
    const char *reason;      // a few words more, or NULL
    const char *alternative; // the block's name, if another block would do in its place; else NULL
    const char *optional;    // the block's name, if the profile can do without it; else NULL
} Unmet;

typedef VECTOR(Unmet) UnmetList;

typedef struct {
    Verdict verdict;
    UnmetList unmet;    // each once, failures first; empty for a pass
    UnmetList optional; // has no bearing on the verdict
} CheckResult;

// The result points into the profile and the report.
CheckResult check_device(Arena *arena, const Profile *profile, const DeviceView *view);
// Adds "verdict", "unmet" and "optional" to `object`.
void draft_check_result(DraftStore *drafts, Draft *object, const CheckResult *result);

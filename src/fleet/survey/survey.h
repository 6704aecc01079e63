// src/fleet/survey/ answers what share of a population of devices has a capability or meets a requirement.
// It knows nothing of hosts or findings. docs/survey.md has the rules and the document's layout.
#pragma once

#include "base/progress.h"
#include "query/check.h"

typedef enum {
    SURVEY_AS_ASKED,   // the names to show and the requirements; with neither, an overview
    SURVEY_EVERYTHING, // also every extension, feature, limit and format
    SURVEY_PAGE,       // all that by platform and by vendor, in a size that the population cannot raise
} SurveyScope;

typedef struct {
    Names paths;         // files, folders and archives
    Names shown;         // names or expressions
    Names where;         // expressions that a device must meet to be counted
    const char *by;      // a name, or NULL
    Profiles profiles;   // may be empty
    Names required;      // the expressions among them, for the record
    bool counts_reports; // every report's devices, and not each model once
    bool is_anonymous;
    SurveyScope scope;
    Progress progress;
} SurveyRequest;

typedef struct {
    Json *document;
    Names files;   // that were read
    Names remarks; // sentences for the user, such as on a report that could not be read
    bool has_skipped;
} SurveyResult;

bool asks_for_overview(const SurveyRequest *request);

// Fails for a name or an expression that makes no sense, a missing path, or if there is no report at all.
bool survey_devices(Arena *arena, const SurveyRequest *request, SurveyResult *result, Error *error);
// A Vulkan Profiles file that at least `percent` of the devices pass. Its description says how it was
// chosen, and how many passed when it was checked.
bool survey_profile(Arena *arena, const SurveyRequest *request, double percent, SurveyResult *result,
                    Error *error);

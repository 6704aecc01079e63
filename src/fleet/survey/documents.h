// What the survey gives its renderers.
#pragma once

#include "fleet/survey/population.h"

// An object with `counted`, `where`, `require` and `by`, which both documents begin with.
Draft *draft_survey_heading(DraftStore *drafts, const Population *population);
// Adds `platform`, `vendor` and `driver` to an object.
void draft_driver(DraftStore *drafts, Draft *object, const SurveyedDevice *device);
// Adds `name`, `path` and `kind`.
void draft_topic(DraftStore *drafts, Draft *object, const Topic *topic);
// The members of VkFormatProperties, which a format's answer has.
extern const char *const FORMAT_USES[3];

// With `groups`, as docs/survey.md describes it.
Json *survey_document(const Population *population);
// With `segments` and `topics`, as page_document.c describes it.
Json *survey_page_document(const Population *population);

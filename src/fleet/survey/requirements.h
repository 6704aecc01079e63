// What share of the devices meets the requirements, and what dropping each one would gain.
#pragma once

#include "fleet/survey/population.h"

// One device's verdict on each profile, and what it does not meet.
const Node *check_requirements(Pool *pool, Profiles profiles, const DeviceView *view);
// A group's `requirements`, from the outcomes of its devices. `most_blockers` limits their list.
Draft *draft_requirements(DraftStore *drafts, Profiles profiles, SurveyedDevices devices,
                          size_t most_blockers);

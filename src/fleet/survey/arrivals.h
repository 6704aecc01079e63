// Since which version each driver has had a capability.
#pragma once

#include "fleet/survey/values.h"

typedef struct {
    const SurveyedDevice *first_with;
    const SurveyedDevice *oldest; // whose report says whether it has it
    const Node *on_all_models;    // the first version with it after the last in which a model still waited
    size_t report_count;          // of the driver, with or without it
} Arrival;

typedef VECTOR(Arrival) Arrivals;

// One for each driver that has had it. `history` is in the order of Population's.
Arrivals find_arrivals(Arena *arena, const Population *population, const Topic *topic,
                       SurveyedDevices history);

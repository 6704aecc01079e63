// The parts into which --by, or the page, divides the population.
#pragma once

#include "fleet/survey/population.h"

typedef enum { BY_NOTHING, BY_PLATFORM, BY_VENDOR, BY_REQUEST } Dimension;

typedef struct {
    Dimension dimension;
    const Node *key; // NULL for the whole population, and for the rest
    SurveyedDevices devices, history;
} Segment;

typedef VECTOR(Segment) Segments;

Segment whole_population(const Population *population);
// Adds one for each value, the largest first. Past `most`, the smallest are joined as the rest.
void add_segments(const Population *population, Dimension dimension, size_t most, Segments *segments);

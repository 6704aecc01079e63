// The steps of a diagnosis, each of which adds the problems of one subject. None calls another.
#pragma once

#include "capture/diagnosis/messages.h"

typedef struct {
    Manifests blamed; // the drivers whose failure is told as that of a card
    Draft *first_problem;
    size_t unseen_count; // of the cards that could have a device and have none
} CardVerdicts;

void diagnose_workers(Evidence *evidence);
void diagnose_layers_and_settings(Evidence *evidence);
CardVerdicts diagnose_cards(Evidence *evidence);
void diagnose_drivers(Evidence *evidence, Manifests blamed);
void diagnose_duplicates(Evidence *evidence);
void diagnose_lack_of_gpus(Evidence *evidence, const CardVerdicts *cards);

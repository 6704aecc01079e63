// Why a card has no Vulkan device: the facts about it go in, and the first cause that fits comes out.
#pragma once

#include "capture/evidence.h"
#include "model/problems.h"

// What is not so, or not known, is NULL.
typedef struct {
    const Card *card;
    const HostSystem *system;
    const KnownDriver *usual_driver;
    Manifest *driver;            // of those installed for it, one that failed if there is one
    const char *failure;         // of that driver, in words
    const char *library_version; // of that driver, where its file's name tells
    const char *excluded_by;     // the variable or file that leaves out an installed driver, or the card
    const char *search_override; // the variable that takes the place of the loader's search
    bool is_withheld;
    bool has_working_equal;
    bool host_has_real_gpu; // a device that is no software renderer, or a card that is not virtual
} CardFacts;

typedef struct {
    bool (*fits)(const CardFacts *facts);
    ProblemKind kind;
    const char *reason, *cure; // with blanks; NULL where having no device is not worth a word
    bool explains_driver;      // so that the driver's own failure needs no problem
} CardCause;

const CardCause *likely_cause(const CardFacts *facts);

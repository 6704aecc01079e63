// What each key of a report stands for: a capability, or one of the things that only look like one.
// The fingerprint, diff, the fleet's comparisons, profiles and --anonymous all read this one table.
#pragma once

#include <stdbool.h>

// A key may have several. One that has none is a capability.
typedef enum {
    TRAIT_CAPABILITY = 0,
    TRAIT_IDENTITY = 1 << 0,     // tells one card, or its place in a machine, from another
    TRAIT_DRIVER_BUILD = 1 << 1, // follows from the driver's version
    TRAIT_VARIES = 1 << 2,       // changes from run to run, or with what is attached or running
    TRAIT_MEASURE = 1 << 3,      // differs a little between equal cards, so it is compared with a tolerance
    TRAIT_NAMING = 1 << 4,       // says which model and driver it is, not what they can do
    TRAIT_BOOKKEEPING = 1 << 5,  // is about the report, not the device
    TRAIT_FULL_ONLY = 1 << 6,    // is asked only with --full
    TRAIT_PRIVATE = 1 << 7,      // may tell one machine or user from every other
    TRAIT_PATH = 1 << 8,         // a file's path or name
    TRAIT_LAYER_NAME = 1 << 9,   // which a layer's author chose
    TRAIT_SENTENCE = 1 << 10,    // capsdump's own words, which may quote paths and layers' names
    TRAIT_PUBLIC = 1 << 11,      // text that names no one, though it stands among free text
    TRAIT_FREE_TEXT = 1 << 12,   // text under it is anyone's words, unless its own key says otherwise
} Trait;

// Trait bits, by a key's own name, wherever in a report it stands. All under the key shares them.
unsigned traits_of(const char *key);

// Whether a difference under this key is news, so that diff shows it by default.
bool key_is_compared(const char *key);
// Whether equal cards on equal drivers have exactly equal values under it.
bool key_is_alike_on_equal_gpus(const char *key);
// Whether the fingerprint covers it.
bool key_is_fingerprinted(const char *key);
// Whether a requirement may ask for it, since another model could have as much or more.
bool key_is_capability(const char *key);

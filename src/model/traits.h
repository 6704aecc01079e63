// Which members of a device are not capabilities. Fingerprints, diffs and audits leave those out.
#pragma once

typedef enum {
    TRAIT_CAPABILITY,
    TRAIT_IDENTITY,     // tells one card, or its place in a machine, from another
    TRAIT_DRIVER_BUILD, // follows from the driver's version
    TRAIT_VARIES,       // changes from run to run, or with what is attached or running
} Trait;

// By a key's own name, wherever under a device it stands. Everything under the key shares its trait.
Trait trait_of(const char *key);

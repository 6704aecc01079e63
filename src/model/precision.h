// What an imported report holds only roughly, from its `source.loses`. Comparisons ask here before they
// call something a difference or an unmet requirement. docs/report-format.md describes the record.
#pragma once

#include "base/numbers.h"

// Holds pointers into the report. Zeroed, it stands for an exact one, such as a capture or a requirement.
typedef struct {
    int float_digits;             // significant digits that floats keep; 0 for all
    bool big_integers;            // integers above 32 bits may be rounded or clamped
    Json *flags;                  // names of bits that may be set though no list has them
    Json *extensions;             // names that the device may have though `extensions` lacks them
    bool unregistered_extensions; // it may have any extension that the registry lacks
    bool unregistered_flags;      // bits that the registry has no name for may be set too
    bool all_extensions;          // it may have any extension at all, as its list was cut off
} Precision;

Precision precision_of(Json *report);
// The same, with what was lost of this device alone.
Precision precision_of_device(Json *report, Json *device);

// The closed range that the true value lies in.
typedef struct {
    Number low, high;
} NumberRange;

NumberRange number_range(Precision precision, Json *number);
// Whether two numbers, each from its own report, may stand for one value. False if either is no number.
bool numbers_could_be_equal(Precision left_precision, Json *left, Precision right_precision, Json *right);

// Whether the report's silence on this bit, or on this device extension, proves nothing.
bool flag_is_unknown(Precision precision, const char *bit);
bool extension_is_unknown(Precision precision, const char *extension);

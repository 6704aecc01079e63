// Numbers that compare exactly, though a double holds only 53 of a Vulkan limit's 64 bits.
#pragma once

#include <stdint.h>

#include "base/json.h"

// The sum of its parts. Not a number if `nearest` is NaN.
typedef struct {
    double nearest; // the double nearest to it
    double rest;
} Number;

static inline Number number_of_double(double value)
{
    return (Number){value, 0};
}

Number number_of_uint(uint64_t value);
// NaN for what is no number.
Number number_of_json(Json *value);
Number number_plus(Number number, double term);
// False unless it is a whole number from 0 to UINT64_MAX.
bool number_as_uint(Number number, uint64_t *value);

// Both are false for NaN.
static inline bool numbers_equal(Number left, Number right)
{
    return left.nearest == right.nearest && left.rest == right.rest;
}

static inline bool number_is_less(Number left, Number right)
{
    return left.nearest < right.nearest || (left.nearest == right.nearest && left.rest < right.rest);
}

static inline unsigned count_bits(uint64_t bits)
{
    unsigned count = 0;
    for (; bits; bits &= bits - 1)
        count++;
    return count;
}

#include "base/numbers.h"

#include <math.h>

// Knuth's two-sum: what rounding drops from a sum of doubles is itself a double. `volatile` keeps 32-bit x86
// from holding more bits than that.
static Number exact_sum(double left, double right)
{
    volatile double sum = left + right, right_part = sum - left, left_part = sum - right_part;
    return (Number){sum, isfinite(sum) ? (left - left_part) + (right - right_part) : 0};
}

Number number_of_uint(uint64_t value)
{
    if (value <= UINT32_MAX)
        return number_of_double((double)value);
    return exact_sum((double)(value & ~(uint64_t)UINT32_MAX), (double)(value & UINT32_MAX));
}

Number number_of_json(Json *value)
{
    if (!yyjson_is_int(value))
        return number_of_double(yyjson_is_real(value) ? yyjson_get_real(value) : NAN);
    if (yyjson_is_uint(value) || yyjson_get_sint(value) >= 0)
        return number_of_uint(yyjson_get_uint(value));
    Number size = number_of_uint(0 - yyjson_get_uint(value));
    return (Number){-size.nearest, -size.rest};
}

Number number_plus(Number number, double term)
{
    Number sum = exact_sum(number.nearest, term);
    return exact_sum(sum.nearest, sum.rest + number.rest);
}

bool number_as_uint(Number number, uint64_t *value)
{
    const double two_to_the_64 = 0x1p64;
    if (!(number.nearest >= 0) || !number_is_less(number, number_of_double(two_to_the_64)))
        return false;
    *value = (number.nearest < two_to_the_64 ? (uint64_t)number.nearest : 0) + (uint64_t)(int64_t)number.rest;
    return numbers_equal(number_of_uint(*value), number);
}

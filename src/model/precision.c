#include "model/precision.h"

#include <float.h>

#include "registry.h"

// The digits that a source's rounding leaves: those of printf's %g, and those that a double always keeps.
enum { SHORT_DIGITS = 6, DOUBLE_DIGITS = DBL_DIG };

Precision precision_of(Json *report)
{
    Json *loses = JSON_AT(report, "source", "loses");
    uint64_t digits = JSON_UINT(loses, "floatDigits");
    return (Precision){digits < DOUBLE_DIGITS ? (int)digits : 0,
                       yyjson_is_true(JSON_AT(loses, "bigIntegers")), JSON_AT(loses, "flags"),
                       JSON_AT(loses, "extensions"),
                       yyjson_is_true(JSON_AT(loses, "unregisteredExtensions"))};
}

// Half a unit of the last of so many significant digits.
static long double rounding_error(long double value, int digits)
{
    long double size = value < 0 ? -value : value, unit = 1;
    if (size == 0)
        return 0;
    while (unit * 10 <= size)
        unit *= 10;
    while (unit > size)
        unit /= 10;
    while (--digits > 0)
        unit /= 10;
    return unit / 2;
}

// gpuinfo.org keeps one such integer in a float of six digits, so it may be either that decimal or its float.
static bool looks_rounded(uint64_t value)
{
    uint64_t unit = (uint64_t)(2 * rounding_error(value, SHORT_DIGITS));
    uint64_t below = value - value % unit;
    return value == below || value == (long double)(float)below ||
           value == (long double)(float)(below + unit);
}

static NumberRange big_integer_range(uint64_t value, bool is_rounded)
{
    if (value == INT64_MAX)
        return (NumberRange){INT64_MAX, UINT64_MAX};
    long double error = 0;
    if (is_rounded && looks_rounded(value))
        error = rounding_error(value, SHORT_DIGITS) + (long double)value * FLT_EPSILON;
    else if (value >> DBL_MANT_DIG && value != UINT64_MAX)
        error = rounding_error(value, DOUBLE_DIGITS);
    return (NumberRange){value - error, value + error};
}

NumberRange number_range(Precision precision, Json *number)
{
    uint64_t whole = yyjson_get_uint(number);
    if (yyjson_is_uint(number))
        return precision.big_integers && whole > UINT32_MAX ? big_integer_range(whole, precision.float_digits)
                                                            : (NumberRange){whole, whole};
    if (yyjson_is_sint(number))
        return (NumberRange){yyjson_get_sint(number), yyjson_get_sint(number)};
    long double value = yyjson_get_real(number);
    // The exact report's own decimal is off the float by up to half a step.
    long double error = precision.float_digits ? rounding_error(value, precision.float_digits) +
                                                     (value < 0 ? -value : value) * FLT_EPSILON
                                               : 0;
    return (NumberRange){value - error, value + error};
}

bool numbers_could_be_equal(Precision left_precision, Json *left, Precision right_precision, Json *right)
{
    NumberRange first = number_range(left_precision, left), second = number_range(right_precision, right);
    return yyjson_is_num(left) && yyjson_is_num(right) && first.low <= second.high &&
           second.low <= first.high;
}

bool flag_is_unknown(Precision precision, const char *bit)
{
    return json_has_string(precision.flags, bit);
}

bool extension_is_unknown(Precision precision, const char *extension)
{
    return json_has_string(precision.extensions, extension) ||
           (precision.unregistered_extensions && !registry_source(extension));
}

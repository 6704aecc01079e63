#include "model/precision.h"

#include <float.h>

#include "base/strings.h"
#include "registry.h"

// The digits that a source's rounding leaves: those of printf's %g, and those that a double always keeps.
enum { SHORT_DIGITS = 6, DOUBLE_DIGITS = DBL_DIG };

Precision precision_of(Json *report)
{
    Json *loses = JSON_AT(report, "source", "loses");
    uint64_t digits = JSON_UINT(loses, "floatDigits");
    return (Precision){digits < DOUBLE_DIGITS ? (int)digits : 0,
                       yyjson_is_true(JSON_AT(loses, "bigIntegers")),
                       JSON_AT(loses, "flags"),
                       JSON_AT(loses, "extensions"),
                       yyjson_is_true(JSON_AT(loses, "unregisteredExtensions")),
                       yyjson_is_true(JSON_AT(loses, "unregisteredFlags"))};
}

Precision precision_of_device(Json *report, Json *device)
{
    Precision precision = precision_of(report);
    Json *index = JSON_AT(device, "index");
    precision.all_extensions =
        index && list_holds(JSON_AT(report, "source", "loses", "partialExtensions"), index);
    return precision;
}

// Half a unit of the last of so many significant digits.
static double rounding_error(double value, int digits)
{
    double size = value < 0 ? -value : value, unit = 1;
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
    uint64_t unit = (uint64_t)(2 * rounding_error((double)value, SHORT_DIGITS));
    uint64_t below = value - value % unit;
    return value == below || numbers_equal(number_of_uint(value), number_of_double((float)below)) ||
           numbers_equal(number_of_uint(value), number_of_double((float)(below + unit)));
}

static double big_integer_error(uint64_t value, bool is_rounded)
{
    if (is_rounded && looks_rounded(value))
        return rounding_error((double)value, SHORT_DIGITS) + (double)value * FLT_EPSILON;
    return value >> DBL_MANT_DIG && value != UINT64_MAX ? rounding_error((double)value, DOUBLE_DIGITS) : 0;
}

NumberRange number_range(Precision precision, Json *number)
{
    Number value = number_of_json(number);
    bool is_rough_integer =
        precision.big_integers && yyjson_is_uint(number) && yyjson_get_uint(number) > UINT32_MAX;
    if (is_rough_integer && yyjson_get_uint(number) == INT64_MAX)
        return (NumberRange){value, number_of_uint(UINT64_MAX)};
    double error = is_rough_integer ? big_integer_error(yyjson_get_uint(number), precision.float_digits) : 0;
    // The exact report's own decimal is off the float by up to half a step.
    if (yyjson_is_real(number) && precision.float_digits)
        error = rounding_error(value.nearest, precision.float_digits) +
                (value.nearest < 0 ? -value.nearest : value.nearest) * FLT_EPSILON;
    return (NumberRange){number_plus(value, -error), number_plus(value, error)};
}

bool numbers_could_be_equal(Precision left_precision, Json *left, Precision right_precision, Json *right)
{
    NumberRange first = number_range(left_precision, left), second = number_range(right_precision, right);
    return yyjson_is_num(left) && yyjson_is_num(right) && !number_is_less(second.high, first.low) &&
           !number_is_less(first.high, second.low);
}

bool flag_is_unknown(Precision precision, const char *bit)
{
    return json_has_string(precision.flags, bit) || (precision.unregistered_flags && starts_with(bit, "0x"));
}

bool extension_is_unknown(Precision precision, const char *extension)
{
    return precision.all_extensions || json_has_string(precision.extensions, extension) ||
           (precision.unregistered_extensions && !registry_source(extension));
}

#include "formats/rounding.h"

#include <float.h>
#include <inttypes.h>

#include "model/report.h"

#define TWO_TO_THE_64 0x1p64

static bool is_big_integer(Json *value)
{
    double number = yyjson_get_num(value);
    return number > 0x1p53 && number <= TWO_TO_THE_64;
}

// Such a program writes the fewest digits that read back as the double, then zeroes or an exponent.
static bool is_spelled_as_double(Json *value)
{
    if (!yyjson_is_uint(value))
        return true;
    uint64_t integer = yyjson_get_uint(value);
    char text[32];
    for (int digits = 1; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof text, "%.*e", digits - 1, (double)integer);
        if (strtod(text, NULL) == (double)integer)
            break;
    }
    char exact[32], *spelled = text;
    snprintf(exact, sizeof exact, "%" PRIu64, integer);
    for (const char *digit = exact; *digit; digit++) {
        spelled += *spelled == '.';
        if (*digit != (*spelled == 'e' ? '0' : *spelled++))
            return false;
    }
    return true;
}

// One big integer with digits that no double gives shows that all are exact. Finished values lie side by
// side.
static bool has_been_rounded(Json *devices)
{
    bool has_big_integer = false;
    for (Json *value = devices, *end = unsafe_yyjson_get_next(devices); value < end; value++)
        if (yyjson_is_num(value) && is_big_integer(value)) {
            if (!is_spelled_as_double(value))
                return false;
            has_big_integer = true;
        }
    return has_big_integer;
}

static void restore_integers(Json *devices)
{
    for (Json *value = devices, *end = unsafe_yyjson_get_next(devices); value < end; value++)
        if (yyjson_is_real(value) && is_big_integer(value)) {
            double number = yyjson_get_real(value);
            yyjson_set_uint(value, number < TWO_TO_THE_64 ? (uint64_t)number : UINT64_MAX);
        }
}

static Draft *container_at(DraftStore *drafts, Draft *parent, const char *key, Draft *empty)
{
    Draft *found = DRAFT_AT(parent, key);
    return yyjson_mut_get_type(found) == yyjson_mut_get_type(empty) ? found
                                                                    : draft_set(drafts, parent, key, empty);
}

Json *with_rounding_recorded(Arena *arena, Json *report)
{
    if (!has_been_rounded(JSON_AT(report, "devices")))
        return report;
    DraftStore *drafts = draft_store_new(arena);
    Draft *copy = draft_copy(drafts, report);
    Draft *source = container_at(drafts, copy, "source", yyjson_mut_obj(drafts));
    Draft *loses = container_at(drafts, source, "loses", yyjson_mut_obj(drafts));
    if (!yyjson_mut_is_true(DRAFT_AT(loses, "bigIntegers")))
        draft_append(
            container_at(drafts, copy, "problems", yyjson_mut_arr(drafts)),
            report_draft_problem(drafts, (Problem){"note", "rounded-integers", "import",
                                                   "A program such as jq 1.6 or Node has rounded this "
                                                   "report's 64-bit numbers, so they are compared roughly.",
                                                   "Keep the file as capsdump wrote it."}));
    draft_set(drafts, loses, "bigIntegers", yyjson_mut_true(drafts));
    report = json_from_draft(arena, copy);
    restore_integers(JSON_AT(report, "devices"));
    return report;
}

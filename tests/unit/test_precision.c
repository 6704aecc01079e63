#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "base/strings.h"
#include "model/precision.h"

static const char LOSSY[] =
    "{\"source\": {\"loses\": {\"floatDigits\": 6, \"bigIntegers\": true,"
    "\"flags\": [\"VK_QUEUE_PROTECTED_BIT\"], \"extensions\": [\"VK_EXT_multi_draw\"],"
    "\"unregisteredExtensions\": true}}}";

static Json *parse(Arena *arena, const char *text)
{
    return json_parse(arena, text, strlen(text));
}

static void rough_numbers_match_only_what_they_could_be(void **state)
{
    (void)state;
    static const struct {
        const char *rough, *exact;
        bool could_be_equal;
    } CASES[] = {
        {"2047.94", "2047.9375", true},
        {"8191.88", "8191.875", true},
        {"-0.0123457", "-0.012345679", true},
        {"2047.94", "2047.9", false},
        {"0.0", "0.0000001", false},
        {"1099510000000", "1099511627775", true},
        {"17523500122112", "17523466567680", true},
        {"1099510000000", "1099520000000", false},
        {"1099511627776", "1099511627775", false},
        {"1000000", "1000001", false},
        {"9223372036854775807", "18446744073709551615", true},
        {"9223372036854775807", "4294967295", false},
        {"18446744073709486000", "18446744073709486080", true},
        {"18446744073709551615", "18446744073709551614", false},
        {"-8", "-7", false},
        {"0", "null", false},
    };
    Arena arena = {0};
    Precision lossy = precision_of(parse(&arena, LOSSY)), exact = precision_of(NULL);
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Json *rough = parse(&arena, CASES[i].rough), *precise = parse(&arena, CASES[i].exact);
        if (numbers_could_be_equal(lossy, rough, exact, precise) != CASES[i].could_be_equal)
            fail_msg("%s and %s", CASES[i].rough, CASES[i].exact);
        assert_false(numbers_could_be_equal(exact, rough, exact, precise));
        assert_true(numbers_could_be_equal(exact, rough, exact, rough));
    }
    arena_release(&arena);
}

static void only_the_recorded_names_are_unknown(void **state)
{
    (void)state;
    Arena arena = {0};
    Precision lossy = precision_of(parse(&arena, LOSSY)), exact = precision_of(NULL);
    assert_true(flag_is_unknown(lossy, "VK_QUEUE_PROTECTED_BIT"));
    assert_false(flag_is_unknown(lossy, "VK_QUEUE_COMPUTE_BIT"));
    Names unknown = split(&arena, "VK_EXT_multi_draw VK_AMD_wave_limits", " ");
    FOR_EACH (name, unknown) {
        assert_true(extension_is_unknown(lossy, *name));
        assert_false(extension_is_unknown(exact, *name));
    }
    assert_false(extension_is_unknown(lossy, "VK_KHR_swapchain"));
    arena_release(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(rough_numbers_match_only_what_they_could_be),
                                       cmocka_unit_test(only_the_recorded_names_are_unknown)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

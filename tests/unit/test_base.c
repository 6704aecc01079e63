#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "base/dates.h"
#include "base/numbers.h"
#include "base/strings.h"

static void times_read_and_write_as_iso_8601_has_them(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        int64_t seconds;
    } GOOD[] = {{"1970-01-01", 0},
                {"2000-02-29T23:59:59Z", 951868799},
                {"2027-01-02T09:00:00.25+01:00", 1798876800},
                {"2027-01-02 02:30:00-0530", 1798876800},
                {"2100-03-01T00:00:00", 4107542400}};
    static const char *const BAD[] = {NULL,
                                      "",
                                      "2027",
                                      "2027-1-2",
                                      "2100-02-29",
                                      "2027-13-01",
                                      "2027-01-02T24:00:00",
                                      "2027-01-02T08:00",
                                      "2027-01-02T08:00:00Zulu",
                                      "2027-01-02T08:00:00+1"};
    Arena arena = {0};
    int64_t seconds = 0, again = 0;
    for (size_t i = 0; i < COUNT_OF(GOOD); i++) {
        assert_true(parse_time(GOOD[i].text, &seconds) && parse_time(time_text(&arena, seconds), &again));
        assert_int_equal(seconds, GOOD[i].seconds);
        assert_int_equal(again, seconds);
    }
    for (size_t i = 0; i < COUNT_OF(BAD); i++)
        assert_false(parse_time(BAD[i], &seconds));
    arena_release(&arena);
}

static void numbers_keep_all_64_bits(void **state)
{
    (void)state;
    static const uint64_t RISING[] = {
        0, 1, (1ULL << 53) - 1, 1ULL << 53, (1ULL << 53) + 1, INT64_MAX, UINT64_MAX - 1, UINT64_MAX};
    uint64_t back;
    for (size_t i = 0; i < COUNT_OF(RISING); i++) {
        assert_true(number_as_uint(number_of_uint(RISING[i]), &back) && back == RISING[i]);
        assert_true(i == 0 || number_is_less(number_of_uint(RISING[i - 1]), number_of_uint(RISING[i])));
    }
    assert_false(number_as_uint(number_of_double(0x1p64), &back));
    assert_false(number_as_uint(number_of_double(0.5), &back));
    assert_false(number_as_uint(number_of_json(NULL), &back));
}

static void globs_match_as_the_shells_do(void **state)
{
    (void)state;
    assert_true(matches_glob("train-07", "train-*") && matches_glob("a1", "?[0-9]") &&
                matches_glob("", "**"));
    assert_true(matches_glob("b", "[!a]") && matches_glob("[", "[") && matches_glob("aXbXc", "a*X?"));
    assert_false(matches_glob("train", "train-*") || matches_glob("a", "[!a]") || matches_glob(NULL, "*"));
    assert_false(matches_glob("aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa", "*a*a*a*a*a*a*a*a*a*a*a*a*b"));
}

static void digits_sort_as_numbers(void **state)
{
    (void)state;
    static const char *const RISING[] = {
        "", "node", "node01", "node1", "node2", "node10", "node10a", "node99999999999999999999", "nodes"};
    for (size_t i = 0; i < COUNT_OF(RISING); i++)
        for (size_t j = 0; j < COUNT_OF(RISING); j++)
            assert_int_equal(compare_naturally(RISING[i], RISING[j]) < 0, i < j);
}

static void take_too_much(void *arena)
{
    arena_zeroed(arena_child(arena), SIZE_MAX / 2);
}

static void running_out_of_memory_returns_to_the_guard(void **state)
{
    (void)state;
    Arena arena = {0};
    assert_false(guard_memory(take_too_much, &arena));
    assert_string_equal(arena_strdup(&arena, "still usable"), "still usable");
    arena_release(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(times_read_and_write_as_iso_8601_has_them),
                                       cmocka_unit_test(numbers_keep_all_64_bits),
                                       cmocka_unit_test(globs_match_as_the_shells_do),
                                       cmocka_unit_test(digits_sort_as_numbers),
                                       cmocka_unit_test(running_out_of_memory_returns_to_the_guard)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#undef fail // cmocka's, where base/error.h has its own
#include "formats/load.h"

static void the_file_names_a_report_that_has_no_host_name(void **state)
{
    (void)state;
    static const char NAMED[] = "{\"host\": {\"name\": \"gpu7\"}}";
    Arena arena = {0};
    assert_string_equal(report_host_name(&arena, json_parse(&arena, NAMED, strlen(NAMED)), "a.json"), "gpu7");
    assert_string_equal(report_host_name(&arena, NULL, "rack.1/node.lab.json"), "node.lab");
    assert_string_equal(report_host_name(&arena, NULL, "rack.1/node"), "node");
    assert_string_equal(report_host_name(&arena, NULL, "caf\xe9.json"), "caf\xef\xbf\xbd");
    assert_string_equal(report_host_name(&arena, NULL, "-"), "standard input");
    arena_release(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_file_names_a_report_that_has_no_host_name)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

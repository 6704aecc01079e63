// The audit as JUnit XML: a test for each host, and one for each thing that concerns the whole fleet.
#include "base/strings.h"
#include "fleet_output.h"
#include "fleet_wording.h"
#include "query_renderers.h"

typedef enum { CASE_PASSED, CASE_FAILED, CASE_ERROR, CASE_SKIPPED, CASE_OUTCOME_COUNT } CaseOutcome;

typedef struct {
    const char *class_name, *name;
    CaseOutcome outcome;
    const char *type; // of a failure
    Names lines;      // the first is the message
} JunitCase;

typedef VECTOR(JunitCase) JunitCases;

// XML 1.0 cannot hold control characters or U+FFFE and U+FFFF in any form, so they are spelled out.
static void write_xml_text(Sink *out, const char *text)
{
    while (*text) {
        size_t unfit =
            starts_with(text, "\xef\xbf\xbe") || starts_with(text, "\xef\xbf\xbf") ? 3 : control_length(text);
        if (!unfit && strchr("<>&\"'", *text))
            sink_printf(out, "&#%d;", *text++);
        else if (!unfit)
            sink_char(out, *text++);
        for (; unfit; unfit--)
            sink_printf(out, "\\x%02x", (unsigned char)*text++);
    }
}

static void write_attribute(Sink *out, const char *name, const char *value)
{
    sink_printf(out, " %s=\"", name);
    write_xml_text(out, value);
    sink_char(out, '"');
}

static void write_case(Sink *out, const JunitCase *test)
{
    static const char *const TAGS[] = {"system-out", "failure", "error", "skipped"};
    sink_text(out, "    <testcase");
    write_attribute(out, "classname", test->class_name);
    write_attribute(out, "name", test->name);
    if (!test->lines.count) {
        sink_text(out, "/>\n");
        return;
    }
    sink_printf(out, ">\n      <%s", TAGS[test->outcome]);
    if (test->outcome != CASE_PASSED)
        write_attribute(out, "message", test->lines.items[0]);
    if (test->outcome == CASE_FAILED || test->outcome == CASE_ERROR)
        write_attribute(out, "type", test->type);
    sink_char(out, '>');
    FOR_EACH (line, test->lines) {
        write_xml_text(out, *line);
        sink_char(out, '\n');
    }
    sink_printf(out, "</%s>\n    </testcase>\n", TAGS[test->outcome]);
}

static const char *finding_line(Arena *arena, PlacedFinding finding)
{
    const char *facts = fact_text(arena, finding.fact, finding.place, false), *card = "";
    if (JSON_AT(finding.place, "deviceIndex"))
        card =
            arena_printf(arena, " (device %s, %s)", value_text(arena, JSON_AT(finding.place, "deviceIndex")),
                         value_text(arena, JSON_AT(finding.cause, "model")));
    return arena_printf(arena, "%s %s: %s%s%s%s", JSON_STRING(finding.cause, "severity"),
                        JSON_STRING(finding.cause, "kind"), JSON_STRING(finding.cause, "message"), card,
                        *facts ? ": " : "", facts);
}

// For each host, what its devices lack of the requirements: the first few things.
static Names *unmet_by_host(Arena *arena, Json *audit, size_t host_count)
{
    enum { MOST_LINES = 10 };
    Names *lines = ARENA_ARRAY(arena, Names, host_count);
    Json **results = index_items(arena, JSON_AT(audit, "results")),
         **unmet = index_items(arena, JSON_AT(audit, "unmet"));
    JSON_EACH (device, JSON_AT(audit, "devices"))
        JSON_EACH (result, JSON_AT(device, "results"))
            JSON_EACH (number, JSON_AT(results[yyjson_get_uint(result)], "unmet")) {
                Names *own = &lines[JSON_UINT(device, "host")];
                if (own->count < MOST_LINES)
                    PUSH(arena, *own,
                         arena_printf(arena, "device %s: %s", value_text(arena, JSON_AT(device, "index")),
                                      unmet_text(arena, unmet[yyjson_get_uint(number)])));
            }
    return lines;
}

static JunitCase host_case(Arena *arena, const HostFindings *host, Names unmet)
{
    JunitCase test = {"hosts", host->name, .type = "requirements"};
    const char *verdict = JSON_STRING(host->host, "verdict");
    bool has_failing_finding =
        host->findings.count && yyjson_is_true(JSON_AT(host->findings.items[0].cause, "fails"));
    if (has_failing_finding)
        test.type = JSON_STRING(host->findings.items[0].cause, "kind");
    if (verdict && !equals(verdict, "pass")) {
        PUSH(arena, test.lines,
             equals(verdict, "fail") ? "It does not meet the requirements"
                                     : "It cannot be told whether it meets the requirements");
        FOR_EACH (line, unmet)
            PUSH(arena, test.lines, *line);
    }
    FOR_EACH (finding, host->findings)
        PUSH(arena, test.lines, finding_line(arena, *finding));
    test.outcome = has_failing_finding || equals(verdict, "fail") ? CASE_FAILED
                   : equals(verdict, "unknown")                   ? CASE_ERROR
                                                                  : CASE_PASSED;
    return test;
}

static void add_case(Arena *arena, JunitCases *tests, JunitCase test, const char *line)
{
    if (line)
        PUSH(arena, test.lines, line);
    PUSH(arena, *tests, test);
}

static JunitCases all_cases(Arena *arena, Json *audit)
{
    JunitCases tests = {0};
    FindingsByHost hosts = findings_by_host(arena, audit);
    Names *unmet = unmet_by_host(arena, audit, hosts.count);
    FOR_EACH (host, hosts)
        PUSH(arena, tests, host_case(arena, host, *unmet++));
    JSON_EACH (file, JSON_AT(audit, "skipped"))
        add_case(arena, &tests, (JunitCase){"files", JSON_STRING(file, "file"), CASE_ERROR, "skipped"},
                 JSON_STRING(file, "reason"));
    const char *drift = JSON_STRING(audit, "driftSeverity");
    if (JSON_AT(audit, "drift"))
        add_case(arena, &tests,
                 (JunitCase){"fleet", "baseline",
                             yyjson_is_true(JSON_AT(audit, "driftFails")) ? CASE_FAILED : CASE_PASSED,
                             "drift"},
                 drift ? arena_printf(arena, "%s: the fleet has changed since the baseline", drift) : NULL);
    JSON_EACH (rule, JSON_AT(audit, "policy", "accept"))
        if (!equals(JSON_STRING(rule, "state"), "active"))
            add_case(arena, &tests,
                     (JunitCase){"policy",
                                 arena_printf(arena, "line %s", value_text(arena, JSON_AT(rule, "line"))),
                                 CASE_SKIPPED},
                     stale_acceptance_text(arena, JSON_AT(audit, "policy"), rule));
    return tests;
}

void render_fleet_junit(Printer *printer, Json *audit)
{
    JunitCases tests = all_cases(printer->arena, audit);
    size_t counts[CASE_OUTCOME_COUNT] = {0};
    FOR_EACH (test, tests)
        counts[test->outcome]++;
    const char *totals =
        arena_printf(printer->arena, "name=\"capsdump fleet\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\"",
                     tests.count, counts[CASE_FAILED], counts[CASE_ERROR]);
    sink_printf(
        printer->out,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites %s>\n  <testsuite %s skipped=\"%zu\">\n",
        totals, totals, counts[CASE_SKIPPED]);
    FOR_EACH (test, tests)
        write_case(printer->out, test);
    sink_text(printer->out, "  </testsuite>\n</testsuites>\n");
}

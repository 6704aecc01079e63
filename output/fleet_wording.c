#include "fleet_wording.h"

#include <inttypes.h>

#include "base/strings.h"

enum { BRIEF_VALUE_LENGTH = 70 };

Json **index_items(Arena *arena, Json *array)
{
    Json **items = ARENA_ARRAY(arena, Json *, yyjson_arr_size(array)), **next = items;
    JSON_EACH (item, array)
        *next++ = item;
    return items;
}

Json *place_host_name(Json **hosts, Json *place)
{
    return JSON_AT(JSON_AT(place, "host") ? hosts[JSON_UINT(place, "host")] : place, "name");
}

FindingsByHost findings_by_host(Arena *arena, Json *audit)
{
    FindingsByHost hosts = {0};
    JSON_EACH (host, JSON_AT(audit, "hosts"))
        PUSH(arena, hosts, (HostFindings){JSON_STRING(host, "name"), host});
    JSON_EACH (cause, JSON_AT(audit, "findings"))
        JSON_EACH (fact, JSON_AT(cause, "facts"))
            JSON_EACH (place, JSON_AT(fact, "places")) {
                HostFindings *host = JSON_AT(place, "host") && hosts.items
                                         ? &hosts.items[JSON_UINT(place, "host")]
                                         : PUSH(arena, hosts, (HostFindings){JSON_STRING(place, "name")});
                PUSH(arena, host->findings, {cause, fact, place});
            }
    return hosts;
}

bool is_extension_path(const char *path)
{
    return starts_with(path, "extensions.") || starts_with(path, "instance.extensions.");
}

const char *fleet_value_text(Arena *arena, const char *path, Json *value, bool is_whole)
{
    if (!value || yyjson_is_null(value))
        return "absent";
    if (yyjson_is_num(value) && ends_with(path, "Bytes"))
        return bytes_text(arena, (uint64_t)yyjson_get_num(value));
    if (yyjson_is_num(value) && ends_with(path, "BytesPerSecond"))
        return arena_printf(arena, "%.1f GB/s", yyjson_get_num(value) / 1e9);
    if (yyjson_is_num(value) && ends_with(path, "OperationsPerSecond"))
        return arena_printf(arena, "%.1f TFLOP/s", yyjson_get_num(value) / 1e12);
    if (is_extension_path(path) && yyjson_is_uint(value))
        return arena_printf(arena, "revision %s", value_text(arena, value));
    const char *whole = value_text(arena, value), *comma;
    if (!is_whole && strlen(whole) > BRIEF_VALUE_LENGTH &&
        (comma = strchr(whole + BRIEF_VALUE_LENGTH / 2, ',')))
        return arena_printf(arena, "%.*s, ...", (int)(comma - whole), whole);
    return whole;
}

static Json *own_or_shared(Json *fact, Json *place, const char *key)
{
    return OR_ELSE(JSON_AT(place, key), JSON_AT(fact, key));
}

static const char *values_text(Arena *arena, Json *fact, Json *place, bool is_whole)
{
    const char *path = JSON_STRING(fact, "path"), *relation = JSON_STRING(fact, "relation");
    if (equals(relation, "to hold"))
        return path;
    Json *expected = own_or_shared(fact, place, "expected"), *value = own_or_shared(fact, place, "value");
    const char *text = arena_printf(
        arena, "%s: %s%s", path, !place && yyjson_is_true(JSON_AT(fact, "varies")) ? "such as " : "",
        relation && yyjson_is_null(value) ? "none in the report"
                                          : fleet_value_text(arena, path, value, is_whole));
    if (yyjson_is_null(expected) && (relation || !strchr(path, '.')))
        return text;
    return arena_printf(arena, "%s; %s%s %s", text, relation ? "needs " : "peers:", OR_ELSE(relation, ""),
                        fleet_value_text(arena, path, expected, is_whole));
}

const char *fact_text(Arena *arena, Json *fact, Json *place, bool is_whole)
{
    // The headline has the values at these.
    static const char *const IN_HEADLINE[] = {"devices",
                                              "problems",
                                              "host.name",
                                              "host.pciGpus.link.width",
                                              "summary.name",
                                              "summary.driver",
                                              "summary.driverVersion",
                                              "summary.driverRelease"};
    const char *path = JSON_STRING(fact, "path"),
               *detail = yyjson_get_str(own_or_shared(fact, place, "detail"));
    if (detail && !place && yyjson_is_true(JSON_AT(fact, "detailVaries")))
        detail = arena_printf(arena, "such as: %s", detail);
    bool has_values = JSON_STRING(fact, "relation") || !names_contain(NAMES_OF(IN_HEADLINE), path) ||
                      (place && yyjson_is_num(JSON_AT(fact, "expected")));
    if (!has_values)
        return OR_ELSE(detail, "");
    const char *values = values_text(arena, fact, place, is_whole);
    return detail ? arena_printf(arena, "%s (%s)", values, detail) : values;
}

static void add_count(Arena *arena, Names *parts, const char *before, size_t count, const char *noun,
                      const char *after)
{
    if (count)
        PUSH(arena, *parts,
             arena_printf(arena, "%s%zu %s%s%s", before, count, noun, count == 1 ? "" : "s", after));
}

static size_t count_hosts_with(Json *audit, const char *key, const char *value)
{
    size_t count = 0;
    JSON_EACH (host, JSON_AT(audit, "hosts"))
        count += equals(JSON_STRING(host, key), value);
    return count;
}

const char *fleet_verdict_text(Arena *arena, Json *audit)
{
    const char *verdict = JSON_STRING(audit, "verdict");
    size_t missing = 0, accepted = 0, stale = 0;
    JSON_EACH (cause, JSON_AT(audit, "findings"))
        missing += equals(JSON_STRING(cause, "kind"), "missing-host") ? JSON_UINT(cause, "hostCount") : 0;
    JSON_EACH (cause, JSON_AT(audit, "accepted"))
        JSON_EACH (fact, JSON_AT(cause, "facts"))
            accepted += yyjson_arr_size(JSON_AT(fact, "places"));
    JSON_EACH (rule, JSON_AT(audit, "policy", "accept"))
        stale += equals(JSON_STRING(rule, "state"), "expired");
    Names parts = {0};
    PUSH(arena, parts, equals(verdict, "pass") ? "PASS" : equals(verdict, "fail") ? "FAIL" : "INCOMPLETE");
    add_count(arena, &parts, "", missing, "host", " missing");
    add_count(arena, &parts, "errors on ", count_hosts_with(audit, "severity", "error"), "host", "");
    add_count(arena, &parts, "warnings on ", count_hosts_with(audit, "severity", "warning"), "host", "");
    add_count(arena, &parts, "notes on ", count_hosts_with(audit, "severity", "note"), "host", "");
    if (!yyjson_arr_size(JSON_AT(audit, "findings")) && !accepted)
        PUSH(arena, parts, "no findings");
    add_count(arena, &parts, "", accepted, "finding", " accepted");
    add_count(arena, &parts, "", stale, "acceptance", " expired");
    add_count(arena, &parts, "requirements unmet on ", count_hosts_with(audit, "verdict", "fail"), "host",
              "");
    add_count(arena, &parts, "requirements unknown on ", count_hosts_with(audit, "verdict", "unknown"),
              "host", "");
    add_count(arena, &parts, "", yyjson_arr_size(JSON_AT(audit, "presumedRepaired")), "host",
              " presumed repaired");
    add_count(arena, &parts, "", yyjson_arr_size(JSON_AT(audit, "skipped")), "file", " skipped");
    if (JSON_STRING(audit, "driftSeverity"))
        PUSH(arena, parts, "changes since the baseline");
    return join(arena, parts, ", ");
}

const char *stale_acceptance_text(Arena *arena, Json *policy, Json *rule)
{
    bool has_expired = equals(JSON_STRING(rule, "state"), "expired");
    return arena_printf(arena, "%s:%" PRIu64 ": the acceptance of %s on %s (%s) %s%s",
                        JSON_STRING(policy, "file"), JSON_UINT(rule, "line"), JSON_STRING(rule, "kind"),
                        JSON_STRING(rule, "hosts"), JSON_STRING(rule, "reason"),
                        has_expired ? "expired after " : "matches nothing",
                        has_expired ? JSON_STRING(rule, "until") : "");
}

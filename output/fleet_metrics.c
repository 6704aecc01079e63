// The audit as Prometheus metrics. A count that alerts rest on has a sample even when it is 0.
#include <inttypes.h>

#include "base/dates.h"
#include "base/strings.h"
#include "fleet/audit/kinds.h"
#include "fleet_output.h"
#include "fleet_wording.h"
#include "gauge.h"

static size_t count_places(Json *causes, const char *key, const char *value)
{
    size_t count = 0;
    JSON_EACH (cause, causes)
        if (equals(JSON_STRING(cause, key), value))
            JSON_EACH (fact, JSON_AT(cause, "facts"))
                count += yyjson_arr_size(JSON_AT(fact, "places"));
    return count;
}

static size_t count_items(Json *list, const char *key, const char *value)
{
    size_t count = 0;
    JSON_EACH (item, list)
        count += equals(JSON_STRING(item, key), value);
    return count;
}

// One gauge, whose heading is written before its first sample.
typedef struct {
    Printer *printer;
    const char *name, *help;
    bool has_heading;
} FleetGauge;

static void sample(FleetGauge *gauge, const char *const *labels, uint64_t value)
{
    if (!gauge->has_heading)
        print_gauge_heading(gauge->printer, gauge->name, gauge->help);
    gauge->has_heading = true;
    sink_printf(gauge->printer->out, "capsdump_%s%s %" PRIu64 "\n", gauge->name,
                gauge_labels(gauge->printer->arena, labels), value);
}

static void pass(FleetGauge *gauge, Json *audit)
{
    sample(gauge, NULL, equals(JSON_STRING(audit, "verdict"), "pass"));
}

static void hosts(FleetGauge *gauge, Json *audit)
{
    sample(gauge, NULL, yyjson_arr_size(JSON_AT(audit, "hosts")));
}

static void gpus(FleetGauge *gauge, Json *audit)
{
    uint64_t count = 0;
    JSON_EACH (host, JSON_AT(audit, "hosts"))
        count += JSON_UINT(host, "gpus");
    sample(gauge, NULL, count);
}

static void skipped_files(FleetGauge *gauge, Json *audit)
{
    sample(gauge, NULL, yyjson_arr_size(JSON_AT(audit, "skipped")));
}

static void report_times(FleetGauge *gauge, Json *audit)
{
    int64_t seconds;
    if (parse_time(JSON_STRING(audit, "newestReport"), &seconds))
        sample(gauge, LABELS("report", "newest"), (uint64_t)seconds);
    if (parse_time(JSON_STRING(audit, "oldestReport"), &seconds))
        sample(gauge, LABELS("report", "oldest"), (uint64_t)seconds);
}

static void findings(FleetGauge *gauge, Json *audit)
{
    for (const FindingKindInfo *kind = finding_kinds; kind < finding_kinds + FINDING_KIND_COUNT; kind++)
        sample(gauge, LABELS("kind", kind->name, "severity", finding_severity_name(kind->severity)),
               count_places(JSON_AT(audit, "findings"), "kind", kind->name));
}

static void accepted_findings(FleetGauge *gauge, Json *audit)
{
    for (FindingSeverity severity = FINDING_ERROR; severity != FINDING_NONE; severity--)
        sample(gauge, LABELS("severity", finding_severity_name(severity)),
               count_places(JSON_AT(audit, "accepted"), "severity", finding_severity_name(severity)));
}

static void acceptances(FleetGauge *gauge, Json *audit)
{
    static const char *const STATES[] = {"active", "expired", "unused"};
    for (size_t i = 0; JSON_AT(audit, "policy") && i < COUNT_OF(STATES); i++)
        sample(gauge, LABELS("state", STATES[i]),
               count_items(JSON_AT(audit, "policy", "accept"), "state", STATES[i]));
}

static void verdicts(FleetGauge *gauge, Json *audit)
{
    static const char *const VERDICTS[] = {"pass", "unknown", "fail"};
    for (size_t i = 0; JSON_AT(audit, "compliance") && i < COUNT_OF(VERDICTS); i++)
        sample(gauge, LABELS("verdict", VERDICTS[i]),
               count_items(JSON_AT(audit, "hosts"), "verdict", VERDICTS[i]));
}

static void host_gpus(FleetGauge *gauge, Json *audit)
{
    JSON_EACH (host, JSON_AT(audit, "hosts"))
        sample(gauge, LABELS("host", JSON_STRING(host, "name")), JSON_UINT(host, "gpus"));
}

// A host's findings are in the order of their kinds.
static void host_findings(FleetGauge *gauge, Json *audit)
{
    FindingsByHost all = findings_by_host(gauge->printer->arena, audit);
    FOR_EACH (host, all)
        for (size_t first = 0, end; first < host->findings.count; first = end) {
            Json *cause = host->findings.items[first].cause;
            const char *kind = JSON_STRING(cause, "kind");
            for (end = first; end < host->findings.count &&
                              equals(JSON_STRING(host->findings.items[end].cause, "kind"), kind);)
                end++;
            sample(gauge,
                   LABELS("host", host->name, "kind", kind, "severity", JSON_STRING(cause, "severity")),
                   end - first);
        }
}

void render_fleet_metrics(Printer *printer, Json *audit)
{
    static const struct {
        const char *name, *help;
        void (*write)(FleetGauge *gauge, Json *audit);
    } GAUGES[] = {
        {"fleet_pass", "1 if the audit's exit status is 0.", pass},
        {"fleet_hosts", "Hosts that have a report.", hosts},
        {"fleet_gpus", "GPUs that programs can use.", gpus},
        {"fleet_skipped_files", "Files that could not be read.", skipped_files},
        {"fleet_capture_timestamp_seconds", "When the newest and the oldest report were made.", report_times},
        {"fleet_findings", "Findings that the policy does not accept.", findings},
        {"fleet_accepted_findings", "Findings that the policy accepts.", accepted_findings},
        {"fleet_acceptances", "The policy's acceptances.", acceptances},
        {"fleet_requirement_hosts", "Hosts by their verdict on --require and --against.", verdicts},
        {"fleet_host_gpus", "A host's GPUs that programs can use.", host_gpus},
        {"fleet_host_findings", "A host's findings that the policy does not accept.", host_findings},
    };
    for (size_t i = 0; i < COUNT_OF(GAUGES); i++)
        GAUGES[i].write(&(FleetGauge){printer, GAUGES[i].name, GAUGES[i].help}, audit);
}

// What a host's own report says is wrong with it, and what is wrong with the report's date.
#include "base/dates.h"
#include "base/strings.h"
#include "fleet/audit/findings.h"
#include "model/probes.h"

static const HostDevice *device_with_index(const Host *host, const Node *index)
{
    FOR_EACH (device, host->devices)
        if (index && NODE_AT(device->node, "index") == index)
            return device;
    return NULL;
}

// find_gpu_faults tells of those.
static bool is_about_a_deviceless_card(const Host *host, const Node *problem)
{
    FOR_EACH (card, host->deviceless_cards)
        if (equals(card->address, NODE_TEXT(problem, "where")) &&
            equals(card->code, NODE_TEXT(problem, "code")))
            return true;
    return false;
}

static void find_reported_errors(Inspection inspection, Host *host)
{
    NODE_EACH (problem, NODE_AT(host->report, "problems")) {
        bool is_unreachable = equals(NODE_TEXT(*problem, "code"), "host-unreachable");
        Finding finding = {is_unreachable ? FINDING_UNREACHABLE : FINDING_REPORT_ERROR, "problems",
                           NODE_AT(*problem, "code"), NULL, NODE_TEXT(*problem, "message")};
        if (is_unreachable || equals(NODE_TEXT(*problem, "code"), "import-cut-off") ||
            (equals(NODE_TEXT(*problem, "severity"), "error") && !is_about_a_deviceless_card(host, *problem)))
            add_finding(inspection, finding, host, device_with_index(host, NODE_AT(*problem, "device")));
    }
}

static void find_failed_probes(Inspection inspection, const HostDevice *device)
{
    Pool *pool = &inspection.fleet->pool;
    const Node *probes = NODE_AT(device->node, "probes");
    for (size_t i = 0; i < node_key_count(probes); i++) {
        const Node *status = NODE_AT(probes->items[i], "status");
        if (probe_status_named(node_text(status)) != PROBE_FAILED)
            continue;
        Finding finding = {FINDING_FAILED_PROBE,
                           arena_printf(pool->scratch, "probes.%s.status", node_text(probes->keys->items[i])),
                           status, node_string(pool, probe_status_name(PROBE_PASSED)),
                           NODE_TEXT(probes->items[i], "detail")};
        add_finding(inspection, finding, device->host, device);
    }
}

static void find_old_reports(Inspection inspection)
{
    Fleet *fleet = inspection.fleet;
    int64_t newest = newest_date(inspection.snapshot->hosts);
    // A baseline is as old as it is meant to be, so its age counts from its own day.
    int64_t today = inspection.snapshot == &fleet->now ? fleet->request.now : newest;
    double max_age_days = fleet->request.policy.max_age_days;
    const Node *newest_text = node_string(&fleet->pool, time_text(fleet->pool.scratch, newest));
    const char *too_old = arena_printf(fleet->pool.scratch, "the policy's maxAgeDays is %g", max_age_days);
    FOR_EACH (host, inspection.snapshot->hosts) {
        Finding finding = {FINDING_OLD_REPORT, "capturedAt", NODE_AT(host->report, "capturedAt")};
        if (!is_well_dated(host))
            continue;
        if (max_age_days && (double)(today - host->captured_at) > max_age_days * DAY_SECONDS)
            finding.detail = too_old;
        else if (!max_age_days && newest - host->captured_at > OLD_REPORT_SECONDS)
            finding.expected = newest_text;
        if (finding.detail || finding.expected)
            add_finding(inspection, finding, host, NULL);
    }
}

void find_host_faults(Inspection inspection)
{
    FOR_EACH (host, inspection.snapshot->hosts) {
        find_reported_errors(inspection, host);
        if (host->misdated)
            add_finding(
                inspection,
                (Finding){FINDING_WRONG_CLOCK, "capturedAt", NODE_AT(host->misdated->report, "capturedAt"),
                          .detail =
                              arena_printf(inspection.fleet->pool.scratch, "in %s", host->misdated->file)},
                host, NULL);
    }
    FOR_EACH (device, inspection.snapshot->devices)
        find_failed_probes(inspection, device);
    find_old_reports(inspection);
}

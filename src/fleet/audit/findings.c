#include "fleet/audit/findings.h"

#include "fleet/audit/cohorts.h"

// Equal strings then have equal addresses.
static const char *pooled(Fleet *fleet, const char *text)
{
    return text ? node_text(node_string(&fleet->pool, text)) : NULL;
}

void add_finding(Inspection inspection, Finding finding, Host *host, const HostDevice *device)
{
    Fleet *fleet = inspection.fleet;
    finding.path = pooled(fleet, finding.path);
    finding.detail = pooled(fleet, finding.detail);
    finding.relation = pooled(fleet, finding.relation);
    finding.pci_address = pooled(fleet, finding.pci_address);
    finding.host = host;
    finding.host_name = host ? host->name : pooled(fleet, finding.host_name);
    finding.device = device;
    PUSH(fleet->arena, inspection.snapshot->findings, finding);
}

void inspect_snapshot(Fleet *fleet, Snapshot *snapshot)
{
    static void (*const STEPS[])(Inspection) = {find_host_faults, find_gpu_faults,         find_shortfalls,
                                                find_odd_devices, find_unmet_expectations, accept_findings};
    find_cohorts(fleet, snapshot);
    for (size_t i = 0; i < COUNT_OF(STEPS); i++) {
        arena_reset(fleet->pool.scratch);
        STEPS[i]((Inspection){fleet, snapshot});
    }
}

const char *finding_address(const Finding *finding)
{
    return finding->device ? NODE_TEXT(finding->device->summary, "pciAddress") : finding->pci_address;
}

const char *finding_value_text(Arena *arena, const Node *value)
{
    return yyjson_is_num(node_head(value)) ? json_compact(arena, node_head(value)) : node_text(value);
}

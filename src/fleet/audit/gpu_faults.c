// Hosts that have no GPU, fewer than they should, or one of another model.
#include "base/strings.h"
#include "fleet/audit/builds.h"
#include "fleet/audit/findings.h"

// One finding for each card that the host's own report shows as broken, or else one for the host.
static void report_lost_gpus(Inspection inspection, Finding finding, Host *host)
{
    FOR_EACH (card, host->deviceless_cards)
        if (card->is_broken) {
            finding.pci_address = card->address;
            finding.detail = card->message;
            add_finding(inspection, finding, host, NULL);
        }
    if (!finding.pci_address)
        add_finding(inspection, finding, host, NULL);
}

static void report_no_gpu(Inspection inspection, Host *host)
{
    Finding finding = {FINDING_NO_DEVICE, "devices", node_uint(&inspection.fleet->pool, 0)};
    FOR_EACH (device, host->devices)
        if (device->is_software)
            finding = (Finding){FINDING_SOFTWARE_ONLY, "devices", device->name};
    if (!host_gave_no_report(host))
        report_lost_gpus(inspection, finding, host);
}

static bool tells_of_mig_mode(const Node *problem)
{
    return equals(NODE_TEXT(problem, "code"), "card-in-mig-mode");
}

static size_t count_mig_cards(const Host *host)
{
    size_t count = 0;
    NODE_EACH (problem, NODE_AT(host->report, "problems"))
        count += tells_of_mig_mode(*problem);
    return count;
}

// Such a card is not lost, though Vulkan cannot use it as it can its peers.
static void report_mig_cards(Inspection inspection, Host *host)
{
    NODE_EACH (problem, NODE_AT(host->report, "problems"))
        if (tells_of_mig_mode(*problem))
            add_finding(inspection,
                        (Finding){FINDING_UNUSED_CARD, "problems", NODE_AT(*problem, "code"),
                                  .detail = NODE_TEXT(*problem, "message"),
                                  .pci_address = NODE_TEXT(*problem, "where")},
                        host, NULL);
}

static void report_count(Inspection inspection, const HostBuild *build, Host *host)
{
    Pool *pool = &inspection.fleet->pool;
    size_t own = host->gpu_count + count_broken_cards(host);
    size_t others = build->fuller ? build->fuller->gpus.count : 0;
    Finding finding = {FINDING_FEWER_GPUS, "devices", node_uint(pool, host->gpu_count)};
    if (build->fuller && own == host->gpu_count && own + count_mig_cards(host) >= others) {
        report_mig_cards(inspection, host);
        host->standard = host;
    } else if (build->has_lost_gpus || own > host->gpu_count) {
        host->due_gpu_count = build->has_lost_gpus && others > own ? others : own;
        finding.expected = node_uint(pool, host->due_gpu_count);
        report_lost_gpus(inspection, finding, host);
    } else if (build->fuller || build->usual) {
        finding.kind = build->usual ? FINDING_DIFFERENT : FINDING_UNEVEN_GPUS;
        finding.expected = node_uint(pool, build->usual ? build->usual->gpus.count : others);
        if (build->usual)
            finding.detail = arena_printf(pool->scratch, "%zu GPUs, where most have %zu", host->gpu_count,
                                          build->usual->gpus.count);
        add_finding(inspection, finding, host, NULL);
    }
}

static void report_cards(Inspection inspection, const HostBuild *build, Host *host)
{
    Pool *pool = &inspection.fleet->pool;
    FOR_EACH (card, host->deviceless_cards)
        if (!card->is_broken)
            add_finding(inspection,
                        (Finding){FINDING_UNUSED_CARD, "problems", node_string(pool, card->code),
                                  .detail = card->message, .pci_address = card->address},
                        host, NULL);
    FOR_EACH (device, host->devices)
        if (is_odd_card(build, device))
            add_finding(inspection,
                        (Finding){FINDING_ODD_CARD, "summary.name", device->name,
                                  node_string(pool, build->usual_card)},
                        host, device);
}

void find_gpu_faults(Inspection inspection)
{
    HostBuilds builds = judge_builds(inspection.fleet->pool.scratch, inspection.snapshot->hosts);
    FOR_EACH (build, builds)
        FOR_EACH (host, build->hosts) {
            (*host)->standard = build->has_lost_gpus ? build->fuller->hosts.items[0] : *host;
            if (build->gpus.count)
                report_count(inspection, build, *host);
            else
                report_no_gpu(inspection, *host);
            report_cards(inspection, build, *host);
        }
}

// What is wrong with a host as a whole, or written down in its own report.
#include "base/strings.h"
#include "fleet/audit/findings.h"
#include "fleet/audit/vote.h"

enum { OLD_REPORT_SECONDS = 7 * 24 * 60 * 60 };

static const Gpu *gpu_with_index(const Host *host, const Node *index)
{
    FOR_EACH (gpu, host->gpus)
        if (index && NODE_AT(gpu->device, "index") == index)
            return gpu;
    return NULL;
}

static void find_reported_faults(Fleet *fleet, Findings *findings, const Host *host)
{
    NODE_EACH (problem, NODE_AT(host->report, "problems")) {
        bool is_unreachable = equals(NODE_TEXT(*problem, "code"), "host-unreachable");
        Finding finding = {is_unreachable ? FINDING_UNREACHABLE : FINDING_REPORT_ERROR, "problems",
                           NODE_AT(*problem, "code"), NULL, NODE_TEXT(*problem, "message")};
        if (is_unreachable || equals(NODE_TEXT(*problem, "severity"), "error"))
            findings_add(findings, finding, host, gpu_with_index(host, NODE_AT(*problem, "device")));
    }
    FOR_EACH (gpu, host->gpus) {
        const Node *probes = NODE_AT(gpu->device, "probes");
        for (size_t i = 0; i < node_key_count(probes); i++) {
            const Node *status = NODE_AT(probes->items[i], "status");
            if (!equals(node_text(status), "failed"))
                continue;
            const char *path =
                arena_printf(fleet->pool.scratch, "probes.%s.status", node_text(probes->keys->items[i]));
            findings_add(findings,
                         (Finding){FINDING_FAILED_PROBE, path, status, node_string(&fleet->pool, "passed"),
                                   NODE_TEXT(probes->items[i], "detail")},
                         host, gpu);
        }
    }
}

// Hosts that have the same GPUs.
typedef struct {
    Names models; // sorted, one for each GPU
    VECTOR(const Host *) hosts;
} Build;

typedef VECTOR(Build) Builds;

static Builds find_builds(Arena *arena, Hosts hosts)
{
    Builds builds = {0};
    Numbering keys = numbering_new(arena, hosts.count);
    FOR_EACH (host, hosts) {
        Names models = {0};
        FOR_EACH (gpu, host->gpus) {
            const char *name = NODE_TEXT(gpu->summary, "name");
            if (!gpu->is_software)
                PUSH(arena, models, name ? name : "unknown");
        }
        SORT(models, compare_names);
        size_t number =
            number_of(&keys, digest_bytes(EMPTY_DIGEST, models.items, models.count * sizeof(char *)));
        if (number == builds.count)
            PUSH(arena, builds, (Build){models});
        PUSH(arena, builds.items[number].hosts, host);
    }
    return builds;
}

static bool is_part_of(Names part, Names whole)
{
    size_t matched = 0;
    FOR_EACH (model, whole)
        matched += matched < part.count && part.items[matched] == *model;
    return matched == part.count && part.count < whole.count;
}

// A second kind of server has half the GPUs or fewer. Seven of eight is a lost card, however often.
static bool looks_like_a_loss(const Build *build, const Build *fuller)
{
    size_t count = build->hosts.count, both = count + fuller->hosts.count;
    return build->models.count * 2 > fuller->models.count ? is_clear_majority(fuller->hosts.count, both)
                                                          : is_few(count, fuller->hosts.count, both);
}

// The nearest of the much more common builds that have all of this one's GPUs and more, or NULL.
static const Build *find_fuller_build(Builds candidates, const Build *build)
{
    const Build *nearest = NULL;
    FOR_EACH (other, candidates)
        if (looks_like_a_loss(build, other) && is_part_of(build->models, other->models) &&
            (!nearest || other->models.count < nearest->models.count))
            nearest = other;
    return nearest;
}

static void report_no_gpu(Fleet *fleet, Findings *findings, const Host *host)
{
    Finding finding = {FINDING_NO_DEVICE, "devices", node_uint(&fleet->pool, 0)};
    if (host->gpus.count)
        finding = (Finding){FINDING_SOFTWARE_ONLY, "devices", NODE_AT(host->gpus.items[0].summary, "name")};
    if (!host_gave_no_report(host))
        findings_add(findings, finding, host, NULL);
}

static void find_missing_gpus(Fleet *fleet, Findings *findings)
{
    Builds builds = find_builds(fleet->pool.scratch, fleet->now.hosts), candidates = {0};
    FOR_EACH (build, builds)
        if (build->models.count > 1 && build->hosts.count > 1)
            PUSH(fleet->pool.scratch, candidates, *build);
    FOR_EACH (build, builds) {
        const Build *fuller = find_fuller_build(candidates, build);
        FOR_EACH (host, build->hosts)
            if (!build->models.count)
                report_no_gpu(fleet, findings, *host);
            else if (fuller)
                findings_add(findings,
                             (Finding){FINDING_FEWER_GPUS, "devices",
                                       node_uint(&fleet->pool, build->models.count),
                                       node_uint(&fleet->pool, fuller->models.count)},
                             *host, NULL);
    }
}

static int compare_times(const void *left, const void *right)
{
    const Host *first = *(const Host *const *)left, *second = *(const Host *const *)right;
    if (first->captured_at != second->captured_at)
        return first->captured_at < second->captured_at ? -1 : 1;
    return (first > second) - (first < second);
}

static void find_old_reports(Fleet *fleet, Findings *findings)
{
    VECTOR(const Host *) dated = {0};
    FOR_EACH (host, fleet->now.hosts)
        if (host->captured_at)
            PUSH(fleet->pool.scratch, dated, host);
    SORT(dated, compare_times);
    FOR_EACH (host, dated) {
        const Host *oldest_of_majority = dated.items[dated.count / 4], *median = dated.items[dated.count / 2];
        if ((*host)->captured_at + OLD_REPORT_SECONDS < oldest_of_majority->captured_at)
            findings_add(findings,
                         (Finding){FINDING_OLD_REPORT, "capturedAt", NODE_AT((*host)->report, "capturedAt"),
                                   NODE_AT(median->report, "capturedAt")},
                         *host, NULL);
    }
}

void find_odd_hosts(Fleet *fleet, Findings *findings)
{
    arena_reset(fleet->pool.scratch);
    FOR_EACH (host, fleet->now.hosts)
        find_reported_faults(fleet, findings, host);
    find_missing_gpus(fleet, findings);
    find_old_reports(fleet, findings);
}

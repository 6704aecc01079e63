#include "fleet/audit/compliance.h"

#include "base/strings.h"
#include "fleet/audit/variant.h"
#include "query/tally.h"

// Thousands of devices fall short in the same few ways.
static const Node *share_unmet(Pool *pool, const Unmet *unmet)
{
    Hash128 hash = unmet_hash(pool->scratch, unmet);
    const Node *known = pool_find(pool, hash);
    return known ? known
                 : memo_put(pool->nodes, pool->kept, hash,
                            node_from_draft(pool, draft_unmet(draft_store_new(pool->scratch), unmet)));
}

static const DeviceResult *check_view(Pool *pool, const Profile *profile, const DeviceView *view)
{
    CheckResult checked = check_device(pool->scratch, profile, view);
    bool *blocks_alone = ARENA_ARRAY(pool->kept, bool, checked.unmet.count);
    Nodes shared = {0};
    FOR_EACH (unmet, checked.unmet) {
        blocks_alone[shared.count] = unmet->blocks_alone;
        PUSH(pool->scratch, shared, share_unmet(pool, unmet));
    }
    DeviceResult result = {profile, checked.verdict, node_array(pool, shared), blocks_alone};
    return arena_copy(pool->kept, &result, sizeof result);
}

// `viewed` and `view` are the last variant that was made a view, which the next profile is likely to need
// too.
typedef struct {
    const Node *viewed;
    const DeviceView *view;
} LastView;

static const DeviceResult *check_variant(Pool *pool, HostCheck *check, const Node *variant,
                                         const Profile *profile, LastView *last)
{
    const DeviceResult *result = memo_get(check->results, KEY_OF(variant, profile));
    if (result)
        return result;
    if (last->viewed != variant)
        *last = (LastView){variant, variant_view(pool->scratch, variant_cut_to(pool, variant, check->reads))};
    return memo_put(check->results, pool->kept, KEY_OF(variant, profile),
                    check_view(pool, profile, last->view));
}

static Json *report_cut_to(Pool *pool, const Host *host, unsigned reads)
{
    Nodes devices = {0};
    FOR_EACH (device, host->devices)
        PUSH(pool->scratch, devices, device_cut_to(pool, device->node, reads));
    return node_to_json(pool->scratch, node_with(pool, host->report, "devices", node_array(pool, devices)));
}

HostCheck start_host_check(Arena *arena, Profiles profiles, size_t device_count)
{
    HostCheck check = {profiles, memo_new(arena, device_count * profiles.count),
                       ARENA_ARRAY(arena, bool, profiles.count)};
    for (size_t i = 0; i < profiles.count; i++) {
        Footprint footprint = profile_footprint(&profiles.items[i]);
        check.is_individual[i] = footprint.is_individual;
        check.reads |= footprint.reads;
    }
    return check;
}

const DeviceResult **check_host(Pool *pool, HostCheck *check, const Host *host)
{
    size_t count = host->devices.count;
    const DeviceResult **results =
        ARENA_ARRAY(pool->kept, const DeviceResult *, count * check->profiles.count);
    LastView last = {0};
    Json *report = NULL;
    for (size_t place = 0; place < count; place++) {
        const DeviceView *own = NULL;
        for (size_t i = 0; i < check->profiles.count; i++) {
            const Profile *profile = &check->profiles.items[i];
            if (check->is_individual[i] && !own) {
                report = report ? report : report_cut_to(pool, host, check->reads);
                own = view_device(pool->scratch, report, yyjson_arr_get(JSON_AT(report, "devices"), place));
            }
            results[i * count + place] =
                check->is_individual[i]
                    ? check_view(pool, profile, own)
                    : check_variant(pool, check, host->devices.items[place].variant, profile, &last);
        }
    }
    return results;
}

static bool is_nearer(const DeviceResult *result, const DeviceResult *other)
{
    if (result->verdict != other->verdict)
        return result->verdict < other->verdict;
    return node_count(result->unmet) < node_count(other->unmet);
}

static bool may_lack_a_device(const Host *host)
{
    NODE_EACH (problem, NODE_AT(host->report, "problems"))
        if (equals(NODE_TEXT(*problem, "severity"), "error"))
            return true;
    return count_broken_cards(host);
}

HostJudgement judge_host(Arena *arena, const Host *host, const DeviceResult *const *results,
                         bool every_device)
{
    HostJudgement judgement = {0};
    MachineTally tally = {every_device, .is_incomplete = may_lack_a_device(host),
                          .lacks_devices = NODE_AT(host->report, "source", "loses", "devices")};
    const HostDevice *devices = host->devices.items;
    for (size_t gpu = 0; gpu < host->devices.count; gpu++) {
        if (!devices[gpu].is_gpu)
            continue;
        size_t best = gpu; // a program can choose among the drivers of one GPU
        for (size_t i = 0; i < host->devices.count; i++)
            if (devices[i].preferred == gpu && !devices[i].is_hidden && is_nearer(results[i], results[best]))
                best = i;
        tally.counts[results[best]->verdict]++;
        if (every_device ? results[best]->verdict != VERDICT_PASS : !judgement.at_fault.count)
            PUSH(arena, judgement.at_fault, best);
        else if (!every_device && is_nearer(results[best], results[judgement.at_fault.items[0]]))
            judgement.at_fault.items[0] = best;
    }
    judgement.verdict = host_gave_no_report(host) ? VERDICT_UNKNOWN : machine_verdict(&tally);
    return judgement;
}

typedef struct {
    Fleet *fleet;
    HostCheck check;
} FleetCheck;

// One device has to meet every profile, so the host is judged by each device's worst result.
static void check_fleet_host(Pool *pool, size_t index, void *context)
{
    FleetCheck *job = context;
    Host *host = &job->fleet->now.hosts.items[index];
    size_t count = host->devices.count;
    host->results = check_host(pool, &job->check, host);
    const DeviceResult **worst = ARENA_ARRAY(pool->scratch, const DeviceResult *, count);
    for (size_t i = 0; i < count * job->check.profiles.count; i++)
        if (!worst[i % count] || host->results[i]->verdict > worst[i % count]->verdict) {
            worst[i % count] = host->results[i];
            host->devices.items[i % count].verdict = host->results[i]->verdict;
        }
    host->verdict = judge_host(pool->scratch, host, worst, job->fleet->request.every_device).verdict;
}

void check_fleet(Fleet *fleet)
{
    FleetCheck job = {fleet,
                      start_host_check(fleet->arena, fleet->request.profiles, fleet->now.devices.count)};
    threads_run(fleet->threads, "Checking requirements", fleet->now.hosts.count, check_fleet_host, &job);
    FOR_EACH (host, fleet->now.hosts)
        fleet->verdict = worse_verdict(fleet->verdict, host->verdict);
}

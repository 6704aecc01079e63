// Which findings are new since the baseline, which are still there, and which have been resolved.
#include "base/strings.h"
#include "fleet/audit/findings.h"
#include "model/probes.h"

// The same for one fault on both days. A card is known by its slot, since indexes shift when another is lost.
// A value that is not just this host's noise is part of the fault, so that six of eight GPUs after seven is
// new.
static Hash128 fault_key(Pool *pool, const Finding *finding, const Host *todays_host, bool with_value)
{
    const char *address = finding_address(finding);
    const Node *card = address           ? node_string(pool, address)
                       : finding->device ? NODE_AT(finding->device->node, "index")
                                         : NULL;
    bool has_telling_value =
        !finding_kinds[finding->kind].has_own_values && (with_value || finding->kind == FINDING_REPORT_ERROR);
    return KEY_OF(&finding_kinds[finding->kind], finding->path, finding->expectation, card,
                  finding->host ? (const void *)todays_host : finding->host_name,
                  has_telling_value ? finding->value : NULL);
}

// What a probe found is cured only if it has run again, on an idle card.
static bool was_probed_again(Arena *arena, const Finding *finding, const HostDevice *today)
{
    Names keys = split(arena, finding->path, ".");
    if (keys.count < 2 || !equals(keys.items[0], "probes"))
        return true;
    const Node *result = NODE_AT(today->node, "probes", keys.items[1]);
    return probe_status_named(NODE_TEXT(result, "status")) == PROBE_PASSED &&
           (finding->kind == FINDING_FAILED_PROBE ||
            !yyjson_is_true(node_head(NODE_AT(result, PROBE_BUSY_KEY))));
}

// A fault is not resolved because its host or its card has gone silent.
static bool shows_a_cure(Arena *arena, const Finding *finding)
{
    const Host *today = finding->host ? finding->host->counterpart : NULL;
    if (!today || host_gave_no_report(today) || !today->gpu_count)
        return !finding->host;
    if (!finding->device)
        return finding->kind == FINDING_FEWER_GPUS ? today->gpu_count > finding->host->gpu_count
                                                   : today->gpu_count >= finding->host->gpu_count;
    FOR_EACH (device, today->devices)
        if (finding_address(finding)
                ? equals(finding_address(finding), NODE_TEXT(device->summary, "pciAddress"))
                : NODE_AT(device->node, "index") == NODE_AT(finding->device->node, "index"))
            return was_probed_again(arena, finding, device);
    return false;
}

void compare_findings(Fleet *fleet)
{
    Pool *pool = &fleet->pool;
    arena_reset(pool->scratch);
    Memo *before = memo_new(pool->scratch, fleet->baseline.findings.count);
    Memo *today = memo_new(pool->scratch, fleet->now.findings.count);
    FOR_EACH (finding, fleet->baseline.findings)
        if (!finding->host || finding->host->counterpart)
            memo_put(before, pool->scratch,
                     fault_key(pool, finding, finding->host ? finding->host->counterpart : NULL, true),
                     fleet);
    FOR_EACH (finding, fleet->now.findings) {
        bool was_there = memo_get(before, fault_key(pool, finding, finding->host, true));
        finding->state = was_there ? FINDING_IS_STILL_THERE : FINDING_IS_NEW;
        memo_put(today, pool->scratch, fault_key(pool, finding, finding->host, false), fleet);
    }
    FOR_EACH (finding, fleet->baseline.findings) {
        Host *host = finding->host ? finding->host->counterpart : NULL;
        if (!shows_a_cure(pool->scratch, finding) || memo_get(today, fault_key(pool, finding, host, false)))
            continue;
        Finding *resolved = PUSH(fleet->arena, fleet->now.findings, *finding);
        resolved->host = host;
        resolved->host_name = host ? host->name : finding->host_name;
        resolved->state = FINDING_IS_RESOLVED;
        resolved->acceptance = NULL;
    }
}

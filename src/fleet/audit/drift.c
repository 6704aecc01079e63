// What changed since the baseline.
#include "base/strings.h"
#include "fleet/audit/model.h"
#include "fleet/audit/variant.h"
#include "formats/load.h"
#include "query/diff.h"

// What a variant leaves out, and yet is drift when it changes by more than is usual.
enum { SIZE_MEMORY, SIZE_LINK, SIZE_COUNT };
static const char *const SIZE_PATHS[SIZE_COUNT] = {"summary.vramBytes", "host.pciGpus.link.width"};

typedef struct {
    const Node *variant;
    const Node *sizes[SIZE_COUNT]; // NULL unless it changed
} State;

// The GPUs that went from one state to another.
typedef struct {
    State before, after;
    Peers gpus;
    const Node *changes;
} Step;

typedef struct {
    Fleet *fleet;
    Draft *hosts_added, *hosts_removed, *gpus_added, *gpus_removed;
    Numbering step_keys;
    VECTOR(Step) steps;
} Drift;

static State state_of(const Gpu *gpu)
{
    return (State){gpu->variant, {NODE_AT(gpu->summary, "vramBytes"), NODE_AT(gpu_link(gpu), "width")}};
}

static bool size_changed(const Node *before, const Node *after)
{
    double earlier = yyjson_get_num(node_head(before)), later = yyjson_get_num(node_head(after));
    return earlier > 0 && later > 0 &&
           (later < earlier * LOWEST_MEMORY_SHARE || earlier < later * LOWEST_MEMORY_SHARE);
}

static void add_step(Drift *drift, const Gpu *before, Gpu *after)
{
    Step step = {state_of(before), state_of(after)};
    for (size_t i = 0; i < SIZE_COUNT; i++)
        if (!gpu_has_own_memory(after) || !size_changed(step.before.sizes[i], step.after.sizes[i]))
            step.before.sizes[i] = step.after.sizes[i] = NULL;
    if (memcmp(&step.before, &step.after, sizeof step.before) == 0)
        return;
    size_t number = number_of(&drift->step_keys, DIGEST_OF(DIGEST_OF(EMPTY_DIGEST, step.before), step.after));
    if (number == drift->steps.count)
        PUSH(drift->fleet->arena, drift->steps, step);
    PUSH(drift->fleet->arena, drift->steps.items[number].gpus, after);
}

static void list_gpu(DraftStore *drafts, Draft *list, const Gpu *gpu)
{
    Draft *entry = yyjson_mut_arr_add_obj(drafts, list);
    yyjson_mut_obj_add_str(drafts, entry, "host", gpu->host->name);
    draft_set(drafts, entry, "device", node_to_draft(drafts, NODE_AT(gpu->summary, "name")));
    draft_set(drafts, entry, "deviceIndex", node_to_draft(drafts, NODE_AT(gpu->device, "index")));
    draft_set(drafts, entry, "pciAddress", node_to_draft(drafts, NODE_AT(gpu->summary, "pciAddress")));
}

// All that pair_devices reads, with each device's `place` in the host.
static Json *summaries_of(Arena *arena, const Host *host)
{
    DraftStore *drafts = draft_store_new(arena);
    Draft *devices = yyjson_mut_arr(drafts);
    FOR_EACH (gpu, host->gpus) {
        Draft *device = yyjson_mut_arr_add_obj(drafts, devices);
        yyjson_mut_obj_add_uint(drafts, device, "place", (size_t)(gpu - host->gpus.items));
        draft_set(drafts, device, "summary", node_to_draft(drafts, gpu->summary));
    }
    return json_from_draft(arena, devices);
}

// Lone devices always pair, and so do those in one slot. But other hardware is a card gone and a new one.
static bool is_replaced(const Gpu *before, const Gpu *after)
{
    Json *earlier = node_head(gpu_device_id(before)), *later = node_head(gpu_device_id(after));
    return before->is_software != after->is_software ||
           (yyjson_is_num(earlier) && yyjson_is_num(later) && earlier != later);
}

static void compare_host(Drift *drift, const Host *before, const Host *after)
{
    if (host_gave_no_report(before) || host_gave_no_report(after))
        return; // what it has is unknown, not gone
    Arena *scratch = drift->fleet->pool.scratch;
    arena_reset(scratch);
    DevicePairs pairs = pair_devices(scratch, summaries_of(scratch, before), summaries_of(scratch, after));
    FOR_EACH (pair, pairs) {
        size_t earlier = JSON_UINT(pair->before, "place"), later = JSON_UINT(pair->after, "place");
        if (pair->before && pair->after &&
            !is_replaced(&before->gpus.items[earlier], &after->gpus.items[later])) {
            add_step(drift, &before->gpus.items[earlier], &after->gpus.items[later]);
            continue;
        }
        if (pair->before)
            list_gpu(drift->fleet->drafts, drift->gpus_removed, &before->gpus.items[earlier]);
        if (pair->after)
            list_gpu(drift->fleet->drafts, drift->gpus_added, &after->gpus.items[later]);
    }
}

// A host whose file could not be read on the other day has neither come nor gone.
static void list_host(Drift *drift, Draft *list, const Host *host, const Snapshot *other)
{
    const char *stem = report_host_name(drift->fleet->arena, NULL, host->file);
    if (!other->skipped.count ||
        !bsearch(&stem, other->skipped.items, other->skipped.count, sizeof stem, compare_names))
        yyjson_mut_arr_add_str(drift->fleet->drafts, list, host->name);
}

static void compare_hosts(Drift *drift, const Snapshot *baseline, const Snapshot *now)
{
    Hosts before = baseline->hosts, after = now->hosts;
    for (size_t earlier = 0, later = 0; earlier < before.count || later < after.count;) {
        int order = earlier == before.count ? 1
                    : later == after.count
                        ? -1
                        : compare_naturally(before.items[earlier].name, after.items[later].name);
        if (order < 0)
            list_host(drift, drift->hosts_removed, &before.items[earlier++], now);
        else if (order > 0)
            list_host(drift, drift->hosts_added, &after.items[later++], baseline);
        else
            compare_host(drift, &before.items[earlier++], &after.items[later++]);
    }
}

static void find_changes(Worker *worker, size_t index, void *steps)
{
    Step *step = (Step *)steps + index;
    Pool *pool = &worker->pool;
    Nodes changes = {0};
    for (size_t i = 0; i < SIZE_COUNT; i++) {
        Json *before = node_head(step->before.sizes[i]), *after = node_head(step->after.sizes[i]);
        if (!before)
            continue;
        Change change = {SIZE_PATHS[i], before, after, .kind = CHANGE_CHANGED,
                         .effect =
                             yyjson_get_uint(after) < yyjson_get_uint(before) ? EFFECT_LOSS : EFFECT_GAIN};
        DraftStore *drafts = draft_store_new(pool->scratch);
        Draft *entry = yyjson_mut_obj(drafts);
        draft_change(drafts, entry, &change);
        PUSH(pool->scratch, changes, node_from_draft(pool, entry));
    }
    NODE_EACH (change, variant_changes(pool, step->before.variant, step->after.variant, true))
        PUSH(pool->scratch, changes, *change);
    step->changes = node_array(pool, changes);
}

// Changes, and the steps that have them all.
typedef struct {
    Nodes changes;
    VECTOR(const Step *) steps;
    size_t number, gpu_count;
    bool has_loss;
} Group;

typedef VECTOR(Group) Groups;

static Groups group_by_change(Arena *arena, const Drift *drift)
{
    enum { EXPECTED_CHANGE_COUNT = 4096 };
    Groups groups = {0};
    Numbering keys = numbering_new(arena, EXPECTED_CHANGE_COUNT + drift->steps.count);
    FOR_EACH (step, drift->steps)
        NODE_EACH (change, step->changes) {
            size_t number = number_of(&keys, KEY_OF(*change));
            if (number == groups.count)
                PUSH(arena, groups, (Group){{(const Node **)change, 1}, .number = number});
            PUSH(arena, groups.items[number].steps, step);
            groups.items[number].gpu_count += step->gpus.count;
        }
    return groups;
}

static int compare_groups(const void *left, const void *right)
{
    const Group *first = left, *second = right;
    if (first->has_loss != second->has_loss)
        return first->has_loss ? -1 : 1;
    if (first->gpu_count != second->gpu_count)
        return first->gpu_count > second->gpu_count ? -1 : 1;
    return (first->number > second->number) - (first->number < second->number);
}

// Changes that befell the very same GPUs, as those of one rollout do, are told together.
static Groups merge_groups(Arena *arena, Groups single)
{
    Groups merged = {0};
    Numbering keys = numbering_new(arena, single.count);
    FOR_EACH (group, single) {
        size_t number = number_of(
            &keys, digest_bytes(EMPTY_DIGEST, group->steps.items, group->steps.count * sizeof(const Step *)));
        if (number == merged.count)
            ((TYPE_OF(group))PUSH(arena, merged, *group))->changes = (Nodes){0};
        PUSH(arena, merged.items[number].changes, group->changes.items[0]);
        merged.items[number].has_loss |= equals(NODE_TEXT(group->changes.items[0], "effect"), "loss");
    }
    SORT(merged, compare_groups);
    return merged;
}

static void draft_group(Fleet *fleet, Draft *entry, const Group *group)
{
    Draft *changes = yyjson_mut_obj_add_arr(fleet->drafts, entry, "changes");
    FOR_EACH (change, group->changes)
        draft_append(changes, node_to_draft(fleet->drafts, *change));
    Draft *gpus = yyjson_mut_obj_add_arr(fleet->drafts, entry, "gpus");
    FOR_EACH (step, group->steps)
        FOR_EACH (gpu, (*step)->gpus)
            yyjson_mut_arr_add_uint(fleet->drafts, gpus, gpu_number(fleet, *gpu));
}

void draft_drift(Fleet *fleet, Draft *document)
{
    DraftStore *drafts = fleet->drafts;
    Draft *section = yyjson_mut_obj_add_obj(drafts, document, "drift");
    Drift drift = {fleet, .step_keys = numbering_new(fleet->arena, fleet->now.gpus.count)};
    drift.hosts_added = yyjson_mut_obj_add_arr(drafts, section, "hostsAdded");
    drift.hosts_removed = yyjson_mut_obj_add_arr(drafts, section, "hostsRemoved");
    drift.gpus_added = yyjson_mut_obj_add_arr(drafts, section, "devicesAdded");
    drift.gpus_removed = yyjson_mut_obj_add_arr(drafts, section, "devicesRemoved");
    compare_hosts(&drift, &fleet->baseline, &fleet->now);
    workers_run(fleet->workers, "Comparing with the baseline", drift.steps.count, find_changes,
                drift.steps.items);

    Draft *list = yyjson_mut_obj_add_arr(drafts, section, "groups");
    Groups groups = merge_groups(fleet->pool.scratch, group_by_change(fleet->pool.scratch, &drift));
    FOR_EACH (group, groups)
        draft_group(fleet, yyjson_mut_arr_add_obj(drafts, list), group);
    DRAFT_EACH_KEY (key, entries, section)
        if (yyjson_mut_arr_size(entries))
            fleet->verdict = VERDICT_FAIL;
}

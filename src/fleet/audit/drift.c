#include "fleet/audit/drift.h"

#include "base/strings.h"
#include "fleet/audit/variant.h"
#include "query/diff.h"

// What a variant leaves out, and yet is drift when it changes by more than is usual.
enum { SIZE_MEMORY, SIZE_LINK, SIZE_COUNT };
static const char *const SIZE_PATHS[SIZE_COUNT] = {"summary.vramBytes", "host.pciGpus.link.width"};

typedef struct {
    const Node *variant;
    const Node *sizes[SIZE_COUNT]; // NULL unless it changed
} DeviceState;

// The devices that went from one state to another.
typedef struct {
    DeviceState before, after;
    Peers devices;
    const Node *changes;
} Transition;

typedef struct {
    Fleet *fleet;
    Draft *hosts_added, *hosts_removed, *devices_added, *devices_removed;
    bool has_lost_a_gpu;
    Numbering transition_keys;
    VECTOR(Transition) transitions;
} Drift;

static DeviceState state_of(const HostDevice *device)
{
    return (DeviceState){device->variant,
                         {NODE_AT(device->summary, "vramBytes"), NODE_AT(device->link, "width")}};
}

static bool size_changed(const Node *before, const Node *after)
{
    double earlier = yyjson_get_num(node_head(before)), later = yyjson_get_num(node_head(after));
    return earlier > 0 && later > 0 &&
           (later < earlier * LOWEST_MEMORY_SHARE || earlier < later * LOWEST_MEMORY_SHARE);
}

static void add_transition(Drift *drift, const HostDevice *before, HostDevice *after)
{
    Transition transition = {state_of(before), state_of(after)};
    for (size_t i = 0; i < SIZE_COUNT; i++)
        if (!has_own_memory(after) || !size_changed(transition.before.sizes[i], transition.after.sizes[i]))
            transition.before.sizes[i] = transition.after.sizes[i] = NULL;
    if (memcmp(&transition.before, &transition.after, sizeof transition.before) == 0)
        return;
    size_t number =
        number_of(&drift->transition_keys, HASH_OF(HASH_OF(EMPTY_HASH, transition.before), transition.after));
    if (number == drift->transitions.count)
        PUSH(drift->fleet->arena, drift->transitions, transition);
    PUSH(drift->fleet->arena, drift->transitions.items[number].devices, after);
}

static void list_device(DraftStore *drafts, Draft *list, const HostDevice *device)
{
    Draft *entry = yyjson_mut_arr_add_obj(drafts, list);
    yyjson_mut_obj_add_str(drafts, entry, "host", device->host->name);
    draft_set(drafts, entry, "device", node_to_draft(drafts, device->name));
    draft_set(drafts, entry, "deviceIndex", node_to_draft(drafts, NODE_AT(device->node, "index")));
    draft_set(drafts, entry, "pciAddress", node_to_draft(drafts, NODE_AT(device->summary, "pciAddress")));
    draft_set(drafts, entry, "uuid", node_to_draft(drafts, NODE_AT(device->summary, "uuid")));
}

// All that pair_devices reads, with each device's `place` in the host.
static Json *summaries_of(Arena *arena, const Host *host)
{
    DraftStore *drafts = draft_store_new(arena);
    Draft *devices = yyjson_mut_arr(drafts);
    FOR_EACH (device, host->devices) {
        Draft *entry = yyjson_mut_arr_add_obj(drafts, devices);
        yyjson_mut_obj_add_uint(drafts, entry, "place", (size_t)(device - host->devices.items));
        draft_set(drafts, entry, "summary", node_to_draft(drafts, device->summary));
    }
    return json_from_draft(arena, devices);
}

// Lone devices always pair, and so do those in one slot. But other hardware is a card gone and a new one.
static bool is_replaced(const HostDevice *before, const HostDevice *after)
{
    Json *earlier = node_head(before->device_id), *later = node_head(after->device_id);
    return before->is_software != after->is_software ||
           (yyjson_is_num(earlier) && yyjson_is_num(later) && earlier != later);
}

static void compare_host(Drift *drift, const Host *before, const Host *after)
{
    if (host_gave_no_report(before) || host_gave_no_report(after))
        return; // what it has is unknown, not gone
    Arena *scratch = drift->fleet->pool.scratch;
    arena_reset(scratch);
    drift->has_lost_a_gpu |= after->gpu_count < before->gpu_count;
    DevicePairs pairs = pair_devices(scratch, summaries_of(scratch, before), summaries_of(scratch, after));
    FOR_EACH (pair, pairs) {
        size_t earlier = JSON_UINT(pair->before, "place"), later = JSON_UINT(pair->after, "place");
        if (pair->before && pair->after &&
            !is_replaced(&before->devices.items[earlier], &after->devices.items[later])) {
            add_transition(drift, &before->devices.items[earlier], &after->devices.items[later]);
            continue;
        }
        if (pair->before)
            list_device(drift->fleet->drafts, drift->devices_removed, &before->devices.items[earlier]);
        if (pair->after)
            list_device(drift->fleet->drafts, drift->devices_added, &after->devices.items[later]);
    }
}

// A host whose file could not be read on the other day has neither come nor gone.
static void list_unpaired_hosts(Drift *drift, Draft *list, const Snapshot *own, const Snapshot *other)
{
    FOR_EACH (host, own->hosts)
        if (!host->counterpart && !was_skipped(other, node_text(host->evidence.file_stem)))
            yyjson_mut_arr_add_str(drift->fleet->drafts, list, host->name);
}

static void find_changes(Pool *pool, size_t index, void *transitions)
{
    Transition *transition = (Transition *)transitions + index;
    Nodes changes = {0};
    for (size_t i = 0; i < SIZE_COUNT; i++) {
        Json *before = node_head(transition->before.sizes[i]), *after = node_head(transition->after.sizes[i]);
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
    NODE_EACH (change, variant_changes(pool, transition->before.variant, transition->after.variant, true))
        PUSH(pool->scratch, changes, *change);
    transition->changes = node_array(pool, changes);
}

// Changes, and the transitions that have them all.
typedef struct {
    Nodes changes;
    VECTOR(const Transition *) transitions;
    size_t number, device_count;
    bool has_loss;
} SharedChanges;

typedef VECTOR(SharedChanges) SharedChangesList;

static SharedChangesList group_by_change(Arena *arena, const Drift *drift)
{
    enum { EXPECTED_CHANGE_COUNT = 4096 };
    SharedChangesList groups = {0};
    Numbering keys = numbering_new(arena, EXPECTED_CHANGE_COUNT + drift->transitions.count);
    FOR_EACH (transition, drift->transitions)
        NODE_EACH (change, transition->changes) {
            size_t number = number_of(&keys, KEY_OF(*change));
            if (number == groups.count)
                PUSH(arena, groups, (SharedChanges){{(const Node **)change, 1}, .number = number});
            PUSH(arena, groups.items[number].transitions, transition);
            groups.items[number].device_count += transition->devices.count;
        }
    return groups;
}

static int compare_shared_changes(const void *left, const void *right)
{
    const SharedChanges *first = left, *second = right;
    if (first->has_loss != second->has_loss)
        return first->has_loss ? -1 : 1;
    if (first->device_count != second->device_count)
        return first->device_count > second->device_count ? -1 : 1;
    return (first->number > second->number) - (first->number < second->number);
}

// Changes that befell the very same GPUs, as those of one rollout do, are told together.
static SharedChangesList merge_groups(Arena *arena, SharedChangesList single)
{
    SharedChangesList merged = {0};
    Numbering keys = numbering_new(arena, single.count);
    FOR_EACH (group, single) {
        size_t number =
            number_of(&keys, hash128_bytes(EMPTY_HASH, group->transitions.items,
                                           group->transitions.count * sizeof(const Transition *)));
        if (number == merged.count)
            ((TYPE_OF(group))PUSH(arena, merged, *group))->changes = (Nodes){0};
        PUSH(arena, merged.items[number].changes, group->changes.items[0]);
        merged.items[number].has_loss |= equals(NODE_TEXT(group->changes.items[0], "effect"), "loss");
    }
    SORT(merged, compare_shared_changes);
    return merged;
}

static void draft_shared_changes(Fleet *fleet, Draft *entry, const SharedChanges *group)
{
    Draft *changes = yyjson_mut_obj_add_arr(fleet->drafts, entry, "changes");
    FOR_EACH (change, group->changes)
        draft_append(changes, node_to_draft(fleet->drafts, *change));
    Draft *devices = yyjson_mut_obj_add_arr(fleet->drafts, entry, "devices");
    FOR_EACH (transition, group->transitions)
        FOR_EACH (device, (*transition)->devices)
            yyjson_mut_arr_add_uint(fleet->drafts, devices, device_number(fleet, *device));
}

static FindingSeverity severity_of(const Drift *drift, SharedChangesList groups)
{
    if (drift->has_lost_a_gpu || yyjson_mut_arr_size(drift->hosts_removed))
        return FINDING_ERROR;
    if (yyjson_mut_arr_size(drift->devices_removed) || (groups.count && groups.items[0].has_loss))
        return FINDING_WARNING;
    bool has_changed =
        groups.count || yyjson_mut_arr_size(drift->hosts_added) || yyjson_mut_arr_size(drift->devices_added);
    return has_changed ? FINDING_NOTE : FINDING_NONE;
}

void draft_drift(Fleet *fleet, Draft *document)
{
    DraftStore *drafts = fleet->drafts;
    Draft *section = yyjson_mut_obj_add_obj(drafts, document, "drift");
    Drift drift = {fleet, .transition_keys = numbering_new(fleet->arena, fleet->now.devices.count)};
    drift.hosts_added = yyjson_mut_obj_add_arr(drafts, section, "hostsAdded");
    drift.hosts_removed = yyjson_mut_obj_add_arr(drafts, section, "hostsRemoved");
    drift.devices_added = yyjson_mut_obj_add_arr(drafts, section, "devicesAdded");
    drift.devices_removed = yyjson_mut_obj_add_arr(drafts, section, "devicesRemoved");
    list_unpaired_hosts(&drift, drift.hosts_added, &fleet->now, &fleet->baseline);
    list_unpaired_hosts(&drift, drift.hosts_removed, &fleet->baseline, &fleet->now);
    FOR_EACH (host, fleet->now.hosts)
        if (host->counterpart)
            compare_host(&drift, host->counterpart, host);
    threads_run(fleet->threads, "Comparing with the baseline", drift.transitions.count, find_changes,
                drift.transitions.items);

    Draft *list = yyjson_mut_obj_add_arr(drafts, section, "groups");
    SharedChangesList groups =
        merge_groups(fleet->pool.scratch, group_by_change(fleet->pool.scratch, &drift));
    FOR_EACH (group, groups)
        draft_shared_changes(fleet, yyjson_mut_arr_add_obj(drafts, list), group);
    FindingSeverity severity = severity_of(&drift, groups);
    draft_set(drafts, document, "driftSeverity", draft_text(drafts, finding_severity_name(severity)));
    yyjson_mut_obj_add_bool(drafts, document, "driftFails", severity >= fleet->request.fail_on);
    weigh_severity(fleet, severity);
}

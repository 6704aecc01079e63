#include "fleet/audit/model.h"

#include "base/strings.h"
#include "model/problems.h"

bool has_own_memory(const HostDevice *device)
{
    return !device->is_software && !equals(NODE_TEXT(device->summary, "type"), "integrated");
}

bool host_gave_no_report(const Host *host)
{
    NODE_EACH (problem, NODE_AT(host->report, "problems"))
        if (is_collectors_problem(NODE_TEXT(*problem, "code")))
            return true;
    return false;
}

size_t count_broken_cards(const Host *host)
{
    size_t count = 0;
    FOR_EACH (card, host->deviceless_cards)
        count += card->is_broken;
    return count;
}

bool shows_fewer_gpus(const Host *report, const Host *other)
{
    return !host_gave_no_report(report) &&
           (report->gpu_count < other->gpu_count || count_broken_cards(report) > count_broken_cards(other));
}

bool is_well_dated(const Host *host)
{
    return host->is_dated && !host->has_wrong_clock;
}

int64_t newest_date(Hosts hosts)
{
    int64_t newest = 0;
    FOR_EACH (host, hosts)
        if (is_well_dated(host) && host->captured_at > newest)
            newest = host->captured_at;
    return newest;
}

bool was_skipped(const Snapshot *snapshot, const char *file_stem)
{
    Names stems = snapshot->skipped;
    return stems.count && bsearch(&file_stem, stems.items, stems.count, sizeof file_stem, compare_names);
}

void weigh_severity(Fleet *fleet, FindingSeverity severity)
{
    if (severity >= fleet->request.fail_on)
        fleet->verdict = VERDICT_FAIL;
}

size_t count_hosts(Peers devices)
{
    size_t count = 0;
    FOR_EACH (device, devices)
        count += device == devices.items || device[0]->host != device[-1]->host;
    return count;
}

static int compare_peer_groups(const void *left, const void *right)
{
    const Peers *first = left, *second = right;
    if (first->count != second->count)
        return first->count > second->count ? -1 : 1;
    return COMPARE(first->items[0], second->items[0]);
}

PeerGroups group_devices(Arena *arena, Peers devices, Hash128 (*key_of)(const HostDevice *device))
{
    PeerGroups groups = {0};
    Numbering keys = numbering_new(arena, devices.count);
    FOR_EACH (device, devices) {
        size_t number = number_of(&keys, key_of(*device));
        if (number >= groups.count)
            PUSH(arena, groups, (Peers){0});
        PUSH(arena, groups.items[number], *device);
    }
    SORT(groups, compare_peer_groups);
    return groups;
}

Hash128 by_variant(const HostDevice *device)
{
    return KEY_OF(device->variant);
}

Hash128 by_hardware(const HostDevice *device)
{
    return KEY_OF(device->name, device->device_id);
}

Peers all_devices(Arena *arena, const Snapshot *snapshot)
{
    Peers devices = {0};
    FOR_EACH (device, snapshot->devices)
        PUSH(arena, devices, device);
    return devices;
}

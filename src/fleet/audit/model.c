#include "fleet/audit/model.h"

#include "base/strings.h"

const Node *gpu_device_id(const Gpu *gpu)
{
    return NODE_AT(gpu->device, "properties", "VkPhysicalDeviceProperties", "deviceID");
}

const Node *gpu_link(const Gpu *gpu)
{
    const Node *address = NODE_AT(gpu->summary, "pciAddress"), *index = NODE_AT(gpu->device, "index");
    NODE_EACH (card, NODE_AT(gpu->host->report, "host", "pciGpus")) {
        bool is_it = node_text(address) && NODE_AT(*card, "address") == address;
        NODE_EACH (device, NODE_AT(*card, "devices"))
            is_it |= !node_text(address) && *device == index;
        if (is_it)
            return NODE_AT(*card, "link");
    }
    return NULL;
}

bool gpu_has_own_memory(const Gpu *gpu)
{
    return !gpu->is_software && !equals(NODE_TEXT(gpu->summary, "type"), "integrated");
}

bool host_gave_no_report(const Host *host)
{
    NODE_EACH (problem, NODE_AT(host->report, "problems"))
        if (equals(NODE_TEXT(*problem, "code"), "host-unreachable") ||
            equals(NODE_TEXT(*problem, "code"), "collection-failed"))
            return true;
    return false;
}

size_t count_hosts(Peers gpus)
{
    size_t count = 0;
    FOR_EACH (gpu, gpus)
        count += gpu == gpus.items || gpu[0]->host != gpu[-1]->host;
    return count;
}

static int compare_groups(const void *left, const void *right)
{
    const Peers *first = left, *second = right;
    if (first->count != second->count)
        return first->count > second->count ? -1 : 1;
    return (first->items[0] > second->items[0]) - (first->items[0] < second->items[0]);
}

PeerGroups group_gpus(Arena *arena, Peers gpus, Digest (*key_of)(const Gpu *gpu))
{
    PeerGroups groups = {0};
    Numbering keys = numbering_new(arena, gpus.count);
    FOR_EACH (gpu, gpus) {
        size_t number = number_of(&keys, key_of(*gpu));
        if (number >= groups.count)
            PUSH(arena, groups, (Peers){0});
        PUSH(arena, groups.items[number], *gpu);
    }
    SORT(groups, compare_groups);
    return groups;
}

Digest by_variant(const Gpu *gpu)
{
    return KEY_OF(gpu->variant);
}

Peers all_gpus(Fleet *fleet)
{
    Peers gpus = {0};
    FOR_EACH (gpu, fleet->now.gpus)
        PUSH(fleet->arena, gpus, gpu);
    return gpus;
}

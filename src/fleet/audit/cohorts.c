#include "fleet/audit/cohorts.h"

#define SUMMARY(device, key) NODE_AT((device)->summary, key)

static Hash128 by_vendor(const HostDevice *device)
{
    return KEY_OF(SUMMARY(device, "vendor"));
}

static Hash128 by_model(const HostDevice *device)
{
    return KEY_OF(device->name);
}

static Hash128 by_driver(const HostDevice *device)
{
    return KEY_OF(SUMMARY(device, "driver"), SUMMARY(device, "driverVersion"));
}

static Hash128 by_api_version(const HostDevice *device)
{
    return KEY_OF(SUMMARY(device, "apiVersion"));
}

// AMD's own drivers keep one version through many releases.
static Hash128 by_cohort(const HostDevice *device)
{
    return KEY_OF(device->name, SUMMARY(device, "driver"), SUMMARY(device, "driverVersion"),
                  SUMMARY(device, "driverRelease"));
}

void find_cohorts(Fleet *fleet, Snapshot *snapshot)
{
    PeerGroups groups = group_devices(fleet->arena, all_devices(fleet->arena, snapshot), by_cohort);
    FOR_EACH (group, groups) {
        FOR_EACH (device, *group)
            (*device)->cohort = snapshot->cohorts.count;
        PUSH(fleet->arena, snapshot->cohorts, (Cohort){*group, yyjson_mut_arr(fleet->drafts)});
    }
}

// Those `keys` of the group's summary, and its counts of devices and hosts.
static Draft *draft_peers(DraftStore *drafts, Peers group, const char *const *keys)
{
    Draft *entry = yyjson_mut_obj(drafts);
    for (; *keys; keys++)
        draft_set(drafts, entry, *keys, node_to_draft(drafts, SUMMARY(group.items[0], *keys)));
    yyjson_mut_obj_add_uint(drafts, entry, "devices", group.count);
    yyjson_mut_obj_add_uint(drafts, entry, "hosts", count_hosts(group));
    return entry;
}

static Draft *draft_counts(Fleet *fleet)
{
    static const struct {
        const char *title, *keys[3];
        Hash128 (*key_of)(const HostDevice *device);
    } COUNTS[] = {
        {"vendors", {"vendor"}, by_vendor},
        {"models", {"name"}, by_model},
        {"drivers", {"driver", "driverVersion"}, by_driver},
        {"apiVersions", {"apiVersion"}, by_api_version},
    };
    Draft *counts = yyjson_mut_obj(fleet->drafts);
    Peers devices = all_devices(fleet->arena, &fleet->now);
    for (size_t i = 0; i < COUNT_OF(COUNTS); i++) {
        Draft *list = yyjson_mut_obj_add_arr(fleet->drafts, counts, COUNTS[i].title);
        arena_reset(fleet->pool.scratch);
        PeerGroups groups = group_devices(fleet->pool.scratch, devices, COUNTS[i].key_of);
        FOR_EACH (group, groups)
            draft_append(list, draft_peers(fleet->drafts, *group, COUNTS[i].keys));
    }
    return counts;
}

static Draft *draft_cohort(DraftStore *drafts, const Cohort *cohort)
{
    static const char *const KEYS[] = {"name",          "vendor",        "type",       "driver",
                                       "driverVersion", "driverRelease", "apiVersion", NULL};
    Draft *entry = draft_peers(drafts, cohort->devices, KEYS);
    yyjson_mut_obj_add_bool(drafts, entry, "software", cohort->devices.items[0]->is_software);
    yyjson_mut_obj_add_bool(drafts, entry, "split", yyjson_mut_arr_size(cohort->split_on));
    draft_set(drafts, entry, "splitOn", cohort->split_on);
    return entry;
}

static Draft *draft_host(const Fleet *fleet, const Host *host)
{
    DraftStore *drafts = fleet->drafts;
    Draft *entry = yyjson_mut_obj(drafts);
    yyjson_mut_obj_add_str(drafts, entry, "name", host->name);
    yyjson_mut_obj_add_str(drafts, entry, "file", host->file);
    draft_set(drafts, entry, "capturedAt", node_to_draft(drafts, NODE_AT(host->report, "capturedAt")));
    draft_set(drafts, entry, "os", node_to_draft(drafts, NODE_AT(host->report, "host", "os")));
    draft_set(drafts, entry, "model", node_to_draft(drafts, host->machine_model));
    yyjson_mut_obj_add_uint(drafts, entry, "gpus", host->gpu_count);
    draft_set(drafts, entry, "severity", draft_text(drafts, finding_severity_name(host->severity)));
    if (fleet->request.profiles.count)
        yyjson_mut_obj_add_str(drafts, entry, "verdict", verdict_name(host->verdict));
    yyjson_mut_obj_add_bool(drafts, entry, "fails",
                            host->severity >= fleet->request.fail_on || host->verdict == VERDICT_FAIL);
    if (host->alias != host->name)
        yyjson_mut_obj_add_str(drafts, entry, "alias", host->alias);
    return entry;
}

static Draft *draft_device(const Fleet *fleet, const HostDevice *device)
{
    DraftStore *drafts = fleet->drafts;
    Draft *entry = yyjson_mut_obj(drafts);
    yyjson_mut_obj_add_uint(drafts, entry, "host", host_number(fleet, device->host));
    draft_set(drafts, entry, "index", node_to_draft(drafts, NODE_AT(device->node, "index")));
    yyjson_mut_obj_add_uint(drafts, entry, "cohort", device->cohort);
    draft_set(drafts, entry, "vramBytes", node_to_draft(drafts, SUMMARY(device, "vramBytes")));
    if (!device->is_gpu)
        yyjson_mut_obj_add_false(drafts, entry, "isGpu");
    return entry;
}

void draft_inventory(Fleet *fleet, Draft *document)
{
    DraftStore *drafts = fleet->drafts;
    draft_set(drafts, document, "inventory", draft_counts(fleet));
    Draft *cohorts = yyjson_mut_obj_add_arr(drafts, document, "cohorts");
    FOR_EACH (cohort, fleet->now.cohorts)
        draft_append(cohorts, draft_cohort(drafts, cohort));
    Draft *hosts = yyjson_mut_obj_add_arr(drafts, document, "hosts");
    FOR_EACH (host, fleet->now.hosts)
        draft_append(hosts, draft_host(fleet, host));
    Draft *devices = yyjson_mut_obj_add_arr(drafts, document, "devices");
    FOR_EACH (device, fleet->now.devices)
        draft_append(devices, draft_device(fleet, device));
}

// The inventory: counts, cohorts, and the lists of hosts and GPUs that the rest of the document refers to.
#include "fleet/audit/model.h"

#define SUMMARY(gpu, key) NODE_AT((gpu)->summary, key)

static Digest by_vendor(const Gpu *gpu)
{
    return KEY_OF(SUMMARY(gpu, "vendor"));
}

static Digest by_model(const Gpu *gpu)
{
    return KEY_OF(SUMMARY(gpu, "name"));
}

static Digest by_driver(const Gpu *gpu)
{
    return KEY_OF(SUMMARY(gpu, "driver"), SUMMARY(gpu, "driverVersion"));
}

static Digest by_api_version(const Gpu *gpu)
{
    return KEY_OF(SUMMARY(gpu, "apiVersion"));
}

static Digest by_cohort(const Gpu *gpu)
{
    return KEY_OF(SUMMARY(gpu, "name"), SUMMARY(gpu, "driver"), SUMMARY(gpu, "driverVersion"));
}

void find_cohorts(Fleet *fleet)
{
    PeerGroups groups = group_gpus(fleet->arena, all_gpus(fleet), by_cohort);
    FOR_EACH (group, groups) {
        FOR_EACH (gpu, *group)
            (*gpu)->cohort = fleet->cohorts.count;
        PUSH(fleet->arena, fleet->cohorts, (Cohort){*group, yyjson_mut_arr(fleet->drafts)});
    }
}

// Those `keys` of the group's summary, and its counts of devices and hosts.
static Draft *draft_group(DraftStore *drafts, Peers group, const char *const *keys)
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
        Digest (*key_of)(const Gpu *gpu);
    } COUNTS[] = {
        {"vendors", {"vendor"}, by_vendor},
        {"models", {"name"}, by_model},
        {"drivers", {"driver", "driverVersion"}, by_driver},
        {"apiVersions", {"apiVersion"}, by_api_version},
    };
    Draft *counts = yyjson_mut_obj(fleet->drafts);
    Peers gpus = all_gpus(fleet);
    for (size_t i = 0; i < COUNT_OF(COUNTS); i++) {
        Draft *list = yyjson_mut_obj_add_arr(fleet->drafts, counts, COUNTS[i].title);
        arena_reset(fleet->pool.scratch);
        PeerGroups groups = group_gpus(fleet->pool.scratch, gpus, COUNTS[i].key_of);
        FOR_EACH (group, groups)
            draft_append(list, draft_group(fleet->drafts, *group, COUNTS[i].keys));
    }
    return counts;
}

static Draft *draft_cohort(DraftStore *drafts, const Cohort *cohort)
{
    static const char *const KEYS[] = {"name",          "vendor",     "type", "driver",
                                       "driverVersion", "apiVersion", NULL};
    Draft *entry = draft_group(drafts, cohort->gpus, KEYS);
    yyjson_mut_obj_add_bool(drafts, entry, "software", cohort->gpus.items[0]->is_software);
    yyjson_mut_obj_add_bool(drafts, entry, "split", yyjson_mut_arr_size(cohort->split_on));
    draft_set(drafts, entry, "splitOn", cohort->split_on);
    return entry;
}

static Draft *draft_host(DraftStore *drafts, const Host *host)
{
    Draft *entry = yyjson_mut_obj(drafts);
    yyjson_mut_obj_add_str(drafts, entry, "name", host->name);
    yyjson_mut_obj_add_str(drafts, entry, "file", host->file);
    draft_set(drafts, entry, "capturedAt", node_to_draft(drafts, NODE_AT(host->report, "capturedAt")));
    draft_set(drafts, entry, "os", node_to_draft(drafts, NODE_AT(host->report, "host", "os")));
    return entry;
}

static Draft *draft_gpu(const Fleet *fleet, const Gpu *gpu)
{
    DraftStore *drafts = fleet->drafts;
    Draft *entry = yyjson_mut_obj(drafts);
    yyjson_mut_obj_add_uint(drafts, entry, "host", host_number(fleet, gpu->host));
    draft_set(drafts, entry, "index", node_to_draft(drafts, NODE_AT(gpu->device, "index")));
    yyjson_mut_obj_add_uint(drafts, entry, "cohort", gpu->cohort);
    draft_set(drafts, entry, "vramBytes", node_to_draft(drafts, SUMMARY(gpu, "vramBytes")));
    return entry;
}

void draft_inventory(Fleet *fleet, Draft *document)
{
    DraftStore *drafts = fleet->drafts;
    draft_set(drafts, document, "inventory", draft_counts(fleet));
    Draft *cohorts = yyjson_mut_obj_add_arr(drafts, document, "cohorts");
    FOR_EACH (cohort, fleet->cohorts)
        draft_append(cohorts, draft_cohort(drafts, cohort));
    Draft *hosts = yyjson_mut_obj_add_arr(drafts, document, "hosts");
    FOR_EACH (host, fleet->now.hosts)
        draft_append(hosts, draft_host(drafts, host));
    Draft *gpus = yyjson_mut_obj_add_arr(drafts, document, "gpus");
    FOR_EACH (gpu, fleet->now.gpus)
        draft_append(gpus, draft_gpu(fleet, gpu));
}

#include "capture/evidence.h"

#include "base/strings.h"
#include "model/report.h"

// Jobs with one driver each see a part of the instance's extensions and groups, and all of its layers.
static void merge_instance(Evidence *evidence, const Job *job, size_t first_index)
{
    DraftStore *drafts = evidence->drafts;
    Draft *instance = DRAFT_AT(evidence->report, "instance");
    DRAFT_EACH_KEY (key, seen, job->instance) {
        Draft *value = yyjson_mut_val_mut_copy(drafts, seen), *known = DRAFT_AT(instance, key);
        bool is_groups = equals(key, "deviceGroups");
        DRAFT_EACH (group, is_groups ? value : NULL)
            DRAFT_EACH (index, DRAFT_AT(group, "physicalDevices"))
                yyjson_mut_set_uint(index, yyjson_mut_get_uint(index) + first_index);
        if (yyjson_mut_is_null(known)) {
            draft_set(drafts, instance, key, value);
            continue;
        }
        for (Draft *group; is_groups && (group = yyjson_mut_arr_remove_first(value));)
            draft_append(known, group);
        DRAFT_EACH_KEY (name, revision, value)
            if (!DRAFT_AT(known, name))
                yyjson_mut_obj_add_uint(drafts, known, name, yyjson_mut_get_uint(revision));
    }
}

void adopt_jobs(Evidence *evidence, Jobs jobs)
{
    DraftStore *drafts = evidence->drafts;
    Draft *devices = draft_set(drafts, evidence->report, "devices", yyjson_mut_arr(drafts));
    draft_set(drafts, DRAFT_AT(evidence->report, "instance"), "deviceGroups", yyjson_mut_null(drafts));
    evidence->jobs = jobs;
    evidence->devices.count = 0;
    FOR_EACH (job, jobs) {
        merge_instance(evidence, *job, evidence->devices.count);
        for (size_t i = 0; i < (*job)->devices.count; i++)
            PUSH(evidence->arena, evidence->devices,
                 {draft_append(devices, (*job)->devices.items[i]), (*job)->sole_driver, *job, (int)i});
    }
    report_describe_devices(evidence->arena, drafts, evidence->report);
    report_fingerprint_devices(evidence->arena, drafts, evidence->report);
}

DeviceIdentity identity_of_found(const FoundDevice *found)
{
    Draft *summary = DRAFT_AT(found->device, "summary");
    Draft *core = DRAFT_AT(found->device, "properties", "VkPhysicalDeviceProperties");
    return (DeviceIdentity){DRAFT_STRING(summary, "name"),
                            DRAFT_STRING(summary, "type"),
                            DRAFT_STRING(summary, "driver"),
                            DRAFT_STRING(summary, "pciAddress"),
                            DRAFT_STRING(summary, "uuid"),
                            found->manifest ? found->manifest->path : NULL,
                            DRAFT_STRING(found->device, "hiddenBy"),
                            DRAFT_UINT(core, "vendorID"),
                            DRAFT_UINT(core, "deviceID")};
}

bool has_driver_id(const FoundDevice *found, const KnownDriver *driver)
{
    return driver && equals(driver->driver_id, DRAFT_STRING(found->device, "properties",
                                                            "VkPhysicalDeviceDriverProperties", "driverID"));
}

bool is_same_device(Draft *first, Draft *second)
{
    static const char *const IDENTITY[][2] = {
        {"VkPhysicalDeviceProperties", "vendorID"},
        {"VkPhysicalDeviceProperties", "deviceID"},
        {"VkPhysicalDeviceProperties", "driverVersion"},
        {"VkPhysicalDeviceProperties", "deviceName"},
        {"VkPhysicalDeviceIDProperties", "deviceUUID"},
        {"VkPhysicalDevicePCIBusInfoPropertiesEXT", "pciBus"},
    };
    for (size_t i = 0; i < COUNT_OF(IDENTITY); i++) {
        Draft *left = DRAFT_AT(first, "properties", IDENTITY[i][0], IDENTITY[i][1]);
        Draft *right = DRAFT_AT(second, "properties", IDENTITY[i][0], IDENTITY[i][1]);
        if (left && right && !yyjson_mut_equals(left, right))
            return false;
    }
    return true;
}

bool has_card_for(const Evidence *evidence, CardRole role)
{
    FOR_EACH (card, evidence->cards)
        if (card->role == role)
            return true;
    return false;
}

const Manifest *first_invalid_manifest(const Evidence *evidence)
{
    FOR_EACH (manifest, evidence->manifests)
        if ((*manifest)->status == DRIVER_INVALID_MANIFEST)
            return *manifest;
    return NULL;
}

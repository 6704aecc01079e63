#include "fleet/reading/reduce.h"

#include "base/strings.h"

static const struct {
    const char *name;
    const char *foreign_keys[3];
} SEPARABLE_SECTIONS[SEPARABLE_SECTION_COUNT] = {
    {"features", {"features", "devicefeatures2"}},
    {"formats", {"formats"}},
    {"queueFamilies", {"queueFamiliesProperties", "queues"}},
    {"queries", {"videoProfiles", "layers"}},
};

const char *separable_section(size_t index)
{
    return SEPARABLE_SECTIONS[index].name;
}

static bool is_own_format(const Part *root)
{
    return outline_member(root, "schemaVersion");
}

Parts device_parts(Arena *arena, Part *root)
{
    Parts devices = {0};
    if (!is_own_format(root))
        PUSH(arena, devices, root);
    else
        EACH_PART (device, outline_member(root, "devices"))
            PUSH(arena, devices, device);
    return devices;
}

static void find_foreign_parts(Arena *arena, const Part *parent, Names keys, Parts *found)
{
    EACH_PART (part, parent)
        if (names_contain(keys, part->key))
            PUSH(arena, *found, part);
        else if (!equals(part->key, "properties"))
            find_foreign_parts(arena, part, keys, found);
}

Parts section_parts(Arena *arena, const Part *root, const Part *device, size_t section)
{
    Parts found = {0};
    Part *own = outline_member(device, SEPARABLE_SECTIONS[section].name);
    if (!is_own_format(root))
        find_foreign_parts(arena, device, NAMES_OF(SEPARABLE_SECTIONS[section].foreign_keys), &found);
    else if (own)
        PUSH(arena, found, own);
    return found;
}

// What summarise_device reads, by how the names begin, since files have aliases.
static const char *const SUMMARY_SOURCES[] = {
    "VK_EXT_pci_bus_info",
    "VK_KHR_driver_properties",
    "VK_KHR_external_",
    "VkPhysicalDeviceDriverProperties",
    "VkPhysicalDeviceIDProperties",
    "VkPhysicalDevicePCIBusInfoProperties",
    "VkPhysicalDeviceProperties",
    "VkPhysicalDeviceVulkan11Properties",
    "VkPhysicalDeviceVulkan12Properties",
};
static const char *const BEYOND_SUMMARY[] = {
    "core13", "core14", "devicefeatures2",         "features", "formats",      "instance",
    "layers", "limits", "queueFamiliesProperties", "queues",   "videoProfiles"};

static bool is_summary_source(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(SUMMARY_SOURCES); i++)
        if (starts_with(name, SUMMARY_SOURCES[i]))
            return true;
    return false;
}

// Of a list of extensions, or of CapsViewer's rows, only those that a summary depends on.
static const char *narrow_list(Pool *pool, const Part *part)
{
    Json *list = json_parse(pool->scratch, part->text, part->size);
    DraftStore *drafts = draft_store_new(pool->scratch);
    Draft *kept = yyjson_is_obj(list) ? yyjson_mut_obj(drafts) : yyjson_mut_arr(drafts);
    JSON_EACH_KEY (name, revision, list)
        if (is_summary_source(name))
            yyjson_mut_obj_add_val(drafts, kept, name, yyjson_val_mut_copy(drafts, revision));
    JSON_EACH (item, list)
        if (is_summary_source(OR_ELSE(JSON_STRING(item, "extension"), JSON_STRING(item, "extensionName"))))
            draft_append(kept, yyjson_val_mut_copy(drafts, item));
    return arena_strdup(pool->kept, draft_compact(pool->scratch, kept));
}

static void reduce_foreign(Pool *pool, Memo *narrowed, Part *parent)
{
    EACH_PART (part, parent) {
        if (!part_is_container(part))
            continue;
        if (equals(part->key, "extensions") || equals(part->key, "deviceproperties2"))
            part->replacement =
                OR_ELSE(memo_get(narrowed, part->digest),
                        memo_put(narrowed, pool->kept, part->digest, narrow_list(pool, part)));
        else if (starts_with(part->key, "Vk") ? !is_summary_source(part->key)
                                              : names_contain(NAMES_OF(BEYOND_SUMMARY), part->key))
            part_empty(part);
        else
            reduce_foreign(pool, narrowed, part);
    }
}

void reduce_to_summaries(Pool *pool, Memo *narrowed, Part *root)
{
    if (!is_own_format(root)) {
        reduce_foreign(pool, narrowed, root);
        return;
    }
    EACH_PART (device, outline_member(root, "devices"))
        EACH_PART (section, device)
            if (!equals(section->key, "summary"))
                part_empty(section);
}

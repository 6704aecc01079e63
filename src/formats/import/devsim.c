// It holds what a CapsViewer report does, under other names, and gpuinfo.org's exports keep that one's other
// keys.
#include "formats/import/devsim.h"

#include "formats/import/profiles.h"

static const char *const CAPSVIEWER_KEYS[][2] = {
    {"VkPhysicalDeviceProperties", "properties"},
    {"VkPhysicalDeviceFeatures", "features"},
    {"VkPhysicalDeviceMemoryProperties", "memory"},
    {"ArrayOfVkExtensionProperties", "extensions"},
    {"ArrayOfVkQueueFamilyProperties", "queues"},
    {"environment", "environment"},
    {"extended", "extended"},
    {"surfacecapabilites", "surfacecapabilites"},
};

static void add_format(DraftStore *drafts, Draft *pairs, Draft *number, Draft *properties)
{
    Draft *pair = yyjson_mut_arr_add_arr(drafts, pairs);
    draft_append(pair, number);
    draft_append(pair, properties);
}

// A format of Vulkan 1.0 that is not listed is unsupported.
static Draft *format_pairs(DraftStore *drafts, Json *listed)
{
    bool is_listed[LAST_VULKAN_1_0_FORMAT + 1] = {0};
    Draft *pairs = yyjson_mut_arr(drafts);
    JSON_EACH (format, listed) {
        add_format(drafts, pairs, draft_copy(drafts, JSON_AT(format, "formatID")),
                   draft_copy(drafts, format));
        if (JSON_UINT(format, "formatID") < COUNT_OF(is_listed))
            is_listed[JSON_UINT(format, "formatID")] = true;
    }
    const StructInfo *structure = registry_struct("VkFormatProperties");
    for (size_t number = 1; yyjson_arr_size(listed) && number < COUNT_OF(is_listed); number++) {
        if (is_listed[number])
            continue;
        Draft *none = yyjson_mut_obj(drafts);
        for (size_t i = 0; i < structure->member_count; i++)
            yyjson_mut_obj_add_uint(drafts, none, structure->members[i].name, 0);
        add_format(drafts, pairs, yyjson_mut_uint(drafts, number), none);
    }
    return pairs;
}

bool import_devsim(Import *import, Json *root, Error *error)
{
    DraftStore *drafts = import->drafts;
    if (!yyjson_obj_size(JSON_AT(root, "VkPhysicalDeviceProperties")))
        return fail(error, "it has no VkPhysicalDeviceProperties");
    Draft *renamed = yyjson_mut_obj(drafts);
    for (size_t i = 0; i < COUNT_OF(CAPSVIEWER_KEYS); i++)
        draft_set(drafts, renamed, CAPSVIEWER_KEYS[i][1],
                  draft_copy(drafts, JSON_AT(root, CAPSVIEWER_KEYS[i][0])));
    draft_set(drafts, renamed, "formats", format_pairs(drafts, JSON_AT(root, "ArrayOfVkFormatProperties")));
    // gpuinfo.org lists the device's layers there, and vulkaninfo the instance's.
    if (!JSON_AT(root, "environment"))
        draft_set(drafts, yyjson_mut_obj_add_obj(drafts, renamed, "instance"), "layers",
                  draft_copy(drafts, JSON_AT(root, "ArrayOfVkLayerProperties")));
    if (!import_capsviewer(import, json_from_draft(import->arena, renamed), error))
        return false;
    import_set_text(import, DRAFT_AT(import->report, "instance"), "apiVersion",
                    JSON_STRING(root, "comments", "vulkanApiVersion"));
    if (!JSON_AT(root, "environment"))
        yyjson_mut_obj_clear(import_losses(import));
    yyjson_mut_obj_add_uint(drafts, import_losses(import), "floatDigits", PROFILE_FLOAT_DIGITS);
    yyjson_mut_arr_clear(DRAFT_AT(import->report, "problems")); // they speak of CapsViewer
    import_note(import, "import-partial",
                "A DevSim file has little beyond Vulkan 1.0's features, limits, memory and formats, and "
                "often no extensions.",
                "Run capsdump on that machine for the rest, or vulkaninfo without --json.");
    return true;
}

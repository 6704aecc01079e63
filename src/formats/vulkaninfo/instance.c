#include "formats/vulkaninfo/instance.h"

#include "formats/import/profiles.h"
#include "formats/vulkaninfo/queries.h"
#include "formats/vulkaninfo/values.h"
#include "model/summary.h"

static void set_in_instance(Printout *printout, const char *key, Draft *value)
{
    draft_set(printout->drafts, DRAFT_AT(printout->import->report, "instance"), key,
              value ? value : yyjson_mut_null(printout->drafts));
}

void read_printed_instance_version(Printout *printout)
{
    uint32_t packed;
    if (pack_dotted_version(printout->import->arena, lines_take(&printout->lines).value, &packed))
        set_in_instance(printout, "apiVersion",
                        yyjson_mut_str(printout->drafts, api_version_text(printout->import->arena, packed)));
}

// Name to revision, or null if some are missing.
static Draft *read_revisions(Printout *printout)
{
    bool is_whole;
    Draft *list = read_printed_extensions(printout, &is_whole);
    return import_extensions(printout->import,
                             is_whole ? json_from_draft(printout->import->arena, list) : NULL);
}

void read_printed_instance_extensions(Printout *printout)
{
    static const char *const PLATFORMS[][2] = {
        {"VK_KHR_win32_surface", "windows"}, {"VK_KHR_android_surface", "android"},
        {"VK_MVK_ios_surface", "ios"},       {"VK_EXT_metal_surface", "macos"},
        {"VK_MVK_macos_surface", "macos"},   {"VK_KHR_xcb_surface", "linux"},
        {"VK_KHR_wayland_surface", "linux"},
    };
    Draft *extensions = read_revisions(printout);
    set_in_instance(printout, "extensions", extensions);
    for (size_t i = COUNT_OF(PLATFORMS); i--;)
        if (DRAFT_AT(extensions, PLATFORMS[i][0]))
            import_set_text(printout->import, printout->import->host, "platform", PLATFORMS[i][1]);
}

// Takes the last word off `text`.
static char *last_word(char *text)
{
    char *word = strrchr(text, ' '), *end = word;
    if (!word)
        return text + strlen(text);
    while (end > text && end[-1] == ' ')
        end--;
    *end = '\0';
    return word + 1;
}

// "NAME (description) Vulkan version 1.4.303, layer version 1", or "NAME description 1.4.303 version 1".
static Draft *layer_of_line(Printout *printout, char *text)
{
    DraftStore *drafts = printout->drafts;
    bool is_long_form = strstr(text, ") Vulkan version ");
    unsigned long revision = strtoul(last_word(text), NULL, 10);
    if (!equals(last_word(text), "version") || (is_long_form && !equals(last_word(text), "layer")))
        return NULL;
    uint32_t packed;
    char *version = last_word(text);
    version[strcspn(version, ",")] = '\0';
    if (!pack_dotted_version(printout->import->arena, version, &packed))
        return NULL;
    char *name_end = text + strcspn(text, " "), *description = name_end + strspn(name_end, " ");
    if (is_long_form && *description == '(' && ends_with(description, ") Vulkan version")) {
        description[strlen(description) - strlen(") Vulkan version")] = '\0';
        description++;
    }
    *name_end = '\0';
    Draft *layer = yyjson_mut_obj(drafts);
    draft_set(drafts, layer, "layerName", draft_text(drafts, text));
    yyjson_mut_obj_add_uint(drafts, layer, "specVersion", packed);
    yyjson_mut_obj_add_uint(drafts, layer, "implementationVersion", revision);
    draft_set(drafts, layer, "description", draft_text(drafts, description));
    yyjson_mut_obj_add_null(drafts, layer, "extensions");
    return layer;
}

static void read_layer_device_extensions(Printout *printout, Draft *layer, size_t gpu_number)
{
    bool is_whole;
    Draft *list = read_printed_extensions(printout, &is_whole), *input = yyjson_mut_obj(printout->drafts);
    import_set_text(printout->import, input, "pLayerName", DRAFT_STRING(layer, "layerName"));
    add_query_row(printout, gpu_number, "vkEnumerateDeviceExtensionProperties", input,
                  is_whole ? list : NULL);
}

void read_printed_layers(Printout *printout)
{
    PrintedLines *lines = &printout->lines;
    long count = lines_take(lines).count;
    Draft *layers = yyjson_mut_arr(printout->drafts), *layer = NULL;
    size_t gpu_number = 0;
    while (lines_in_section(lines)) {
        if (layer && equals(lines->line.name, "Layer Extensions")) {
            draft_set(printout->drafts, layer, "extensions", read_revisions(printout));
        } else if (layer && equals(lines->line.name, "Layer-Device Extensions")) {
            read_layer_device_extensions(printout, layer, gpu_number);
        } else {
            PrintedLine line = lines_take(lines);
            if (starts_with(line.name, "VK_LAYER_"))
                layer = draft_append(layers, layer_of_line(printout, line.name));
            else if (equals(line.name, "GPU id") && line.value)
                gpu_number = strtoul(line.value, NULL, 10);
            else if (equals(line.name, "Devices") && line.count > 0)
                printout->stated_gpu_count = (size_t)line.count;
        }
    }
    set_in_instance(printout, "layers",
                    list_is_whole(lines, count, yyjson_mut_arr_size(layers)) ? layers : NULL);
}

void read_printed_groups(Printout *printout)
{
    PrintedLines *lines = &printout->lines;
    DraftStore *drafts = printout->drafts;
    printout->groups = yyjson_mut_arr(drafts);
    Draft *group = NULL;
    size_t total = 0;
    long remaining = 0;
    for (lines_take(lines); lines_in_section(lines);) {
        PrintedLine line = lines_take(lines);
        if (starts_with(line.name, "physicalDevice") && line.count > 0) {
            group = yyjson_mut_arr_add_obj(drafts, printout->groups);
            yyjson_mut_obj_add_arr(drafts, group, "physicalDevices");
            yyjson_mut_obj_add_null(drafts, group, "subsetAllocation");
            remaining = line.count;
        } else if (group && equals(line.name, "subsetAllocation") && line.value) {
            draft_set(drafts, group, "subsetAllocation",
                      yyjson_mut_bool(drafts, *line.value == '1' || *line.value == 't'));
        } else if (remaining > 0 && ends_with(line.name, " (ID") && total < MAX_PRINTED_GPUS) {
            line.name[strlen(line.name) - strlen(" (ID")] = '\0';
            yyjson_mut_arr_add_str(drafts, DRAFT_AT(group, "physicalDevices"), line.name);
            remaining--;
            total++;
        }
    }
    printout->stated_gpu_count = total > printout->stated_gpu_count ? total : printout->stated_gpu_count;
}

// The ID that vulkaninfo prints counts within the group, so the name must tell the device.
static bool replace_name_by_index(Draft *devices, Draft *member, bool *is_grouped)
{
    size_t index = 0;
    DRAFT_EACH (device, devices) {
        const char *name = DRAFT_STRING(device, "properties", "VkPhysicalDeviceProperties", "deviceName");
        if (!is_grouped[index] && equals(name, yyjson_mut_get_str(member)))
            return is_grouped[index] = yyjson_mut_set_uint(member, index);
        index++;
    }
    return false;
}

void finish_printed_groups(Printout *printout)
{
    Draft *devices = DRAFT_AT(printout->import->report, "devices");
    bool is_grouped[MAX_PRINTED_GPUS] = {0};
    size_t total = 0;
    DRAFT_EACH (group, printout->groups)
        DRAFT_EACH (member, DRAFT_AT(group, "physicalDevices")) {
            if (!replace_name_by_index(devices, member, is_grouped))
                return;
            total++;
        }
    if (total == yyjson_mut_arr_size(devices))
        set_in_instance(printout, "deviceGroups", printout->groups);
}

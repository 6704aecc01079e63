#include "formats/profile_export.h"

#include <ctype.h>

#include "base/splice.h"
#include "base/strings.h"
#include "formats/profile_block.h"
#include "model/gpus.h"
#include "model/summary.h"

// The schema allows letters, digits and underscores, and Khronos's library has room for 255 of them.
static const char *profile_name(Arena *arena, const char *prefix, const char *label)
{
    char *words = arena_strdup(arena, label);
    for (char *at = words; *at; at++)
        *at = isalnum((unsigned char)*at) ? *at : '_';
    Names parts = split(arena, words, "_");
    return arena_printf(arena, "%s%.200s", prefix, parts.count ? join(arena, parts, "_") : "device");
}

static Draft *empty_document(DraftStore *drafts)
{
    Draft *document = yyjson_mut_obj(drafts);
    yyjson_mut_obj_add_str(drafts, document, "$schema",
                           "https://schema.khronos.org/vulkan/profiles-0.8-latest.json#");
    yyjson_mut_obj_add_obj(drafts, document, "capabilities");
    yyjson_mut_obj_add_obj(drafts, document, "profiles");
    return document;
}

static Draft *one_profile(DraftStore *drafts, const char *prefix, const char *label, const char *description,
                          Capabilities capabilities)
{
    Arena *arena = drafts->alc.ctx;
    Draft *document = empty_document(drafts);
    Demands blocks = demanding_blocks(drafts, capabilities);
    draft_set(drafts, DRAFT_AT(document, "capabilities"), "device", blocks.portable);
    draft_set(drafts, yyjson_mut_obj_add_obj(drafts, document, "capsdump"), "requires", blocks.corrected);
    Draft *profile =
        yyjson_mut_obj_add_obj(drafts, DRAFT_AT(document, "profiles"), profile_name(arena, prefix, label));
    yyjson_mut_obj_add_uint(drafts, profile, "version", 1);
    yyjson_mut_obj_add_str(drafts, profile, "api-version",
                           api_version_text(arena, OR_ELSE(capabilities.api_version, API_VERSION(1, 0, 0))));
    draft_set(drafts, profile, "label", draft_text(drafts, label));
    draft_set(drafts, profile, "description", draft_text(drafts, description));
    yyjson_mut_arr_add_str(drafts, yyjson_mut_obj_add_arr(drafts, profile, "capabilities"), "device");
    return document;
}

// Only a single device's profile is VP_CAPSDUMP_…, which --from takes for a report.
Json *fleet_profile(Arena *arena, const char *label, const char *description, Capabilities capabilities)
{
    return json_from_draft(
        arena, one_profile(draft_store_new(arena), "VP_FLEET_", label, description, capabilities));
}

const DeviceView *first_gpu(Arena *arena, Json *report)
{
    GpuInventory inventory = gpu_inventory(arena, report);
    Json *device = inventory.working.count ? inventory.working.items[0]
                                           : yyjson_arr_get_first(JSON_AT(report, "devices"));
    return device ? view_device(arena, report, device) : NULL;
}

// The profile's own block has all that there is to say of formats. The schema merges the answers about a
// video profile's uses, so those go as the report has them: with_answers fills in their nulls.
static void describe_device(DraftStore *drafts, Draft *own, const DeviceView *view, Json *block)
{
    static const char *const SECTIONS[] = {"features", "properties", "queueFamiliesProperties"};
    Draft *sections = yyjson_mut_obj_add_obj(drafts, own, "describes");
    draft_set(drafts, sections, "extensions", draft_copy(drafts, JSON_AT(view->device, "extensions")));
    for (size_t i = 0; i < COUNT_OF(SECTIONS); i++)
        yyjson_mut_obj_add_val(drafts, sections, SECTIONS[i],
                               whole_section(drafts, JSON_AT(block, SECTIONS[i])));
    Draft *queries = yyjson_mut_obj_add_obj(drafts, own, "queries");
    JSON_EACH_KEY (name, rows, JSON_AT(view->device, "queries"))
        if (equals(name, "vkGetPhysicalDeviceVideoCapabilitiesKHR") ||
            equals(name, "vkGetPhysicalDeviceVideoFormatPropertiesKHR"))
            draft_set(drafts, queries, name, yyjson_mut_null(drafts));
    Draft *loses = yyjson_mut_obj_add_obj(drafts, own, "loses");
    JSON_EACH_KEY (loss, value, JSON_AT(view->report, "source", "loses"))
        if (!equals(loss, "partialExtensions"))
            draft_set(drafts, loses, loss, draft_copy(drafts, value));
    if (view->precision.all_extensions) // read back, it is device 0
        yyjson_mut_arr_add_uint(drafts, yyjson_mut_obj_add_arr(drafts, loses, "partialExtensions"), 0);
    draft_set(drafts, loses, "unregisteredFlags", yyjson_mut_true(drafts));
}

// Splicing them in is much quicker than making drafts of them.
static Json *with_answers(Arena *arena, Json *document, Json *device)
{
    Splices splices = {0};
    JSON_EACH_KEY (name, place, JSON_AT(document, "capsdump", "queries"))
        PUSH(arena, splices, {place, JSON_AT(device, "queries", name)});
    return json_spliced(arena, document, splices);
}

Json *device_profile(Arena *arena, const DeviceView *view)
{
    if (!view)
        return json_from_draft(arena, empty_document(draft_store_new(arena)));
    const char *name = OR_ELSE(JSON_STRING(view->device, "summary", "name"), "device");
    const char *version = JSON_STRING(view->device, "summary", "driverVersion");
    const char *label = version ? arena_printf(arena, "%s driver %s", name, version) : name;
    DraftStore *drafts = draft_store_new(arena);
    Capabilities capabilities = capabilities_of(arena, view);
    Draft *document = one_profile(drafts, "VP_CAPSDUMP_", label, "Exported by capsdump", capabilities);
    describe_device(drafts, DRAFT_AT(document, "capsdump"), view, capabilities.block);
    return with_answers(arena, json_view_of_draft(arena, document), view->device);
}

Json *profile_as_described(Arena *arena, Json *document)
{
    Json *block = JSON_AT(document, "capabilities", "device");
    if (!yyjson_is_obj(block))
        return document;
    DraftStore *drafts = draft_store_new(arena);
    Draft *described = draft_copy(drafts, block);
    JSON_EACH_KEY (name, section, JSON_AT(document, "capsdump", "describes"))
        draft_set(drafts, described, name, draft_copy(drafts, section));
    Splices splices = {0};
    PUSH(arena, splices, {block, json_from_draft(arena, described)});
    return json_spliced(arena, document, splices);
}

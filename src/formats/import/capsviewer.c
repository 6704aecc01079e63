// VulkanCapsViewer's reports. They name no structs: sections and rows are mapped through the registry.
#include "base/strings.h"
#include "formats/import/capsviewer_rows.h"
#include "formats/import/capsviewer_surface.h"
#include "formats/import/coerce.h"
#include "formats/import/formats.h"

// `core12` holds VkPhysicalDeviceVulkan12Features and …Properties, and so on for each later version.
static void add_core_versions(Import *import, Chain *chain, Json *root, const char *section,
                              const char *suffix)
{
    JSON_EACH_KEY (key, core, root) {
        if (!starts_with(key, "core"))
            continue;
        const StructInfo *aggregate = registry_struct(
            arena_printf(import->arena, "VkPhysicalDeviceVulkan%s%s", key + strlen("core"), suffix));
        if (!aggregate)
            import_remember(import, &import->unknown, key);
        chain_add_struct(import, chain, aggregate, JSON_AT(core, section));
    }
}

static void import_features(Import *import, Json *root)
{
    Chain chain = chain_begin_section(import, "features", "VkPhysicalDeviceFeatures2");
    chain_add_struct(import, &chain, chain.base, JSON_AT(root, "features"));
    add_core_versions(import, &chain, root, "features", "Features");
    chain_add_rows(import, &chain, JSON_AT(root, "extended", "devicefeatures2"), "supported");
    draft_set(import->drafts, import->device, "features", chain_finish(import, &chain));
}

static void import_properties(Import *import, Json *root)
{
    Chain chain = chain_begin_section(import, "properties", "VkPhysicalDeviceProperties2");
    chain_add_struct(import, &chain, chain.base, JSON_AT(root, "properties"));
    chain_add_struct(import, &chain, registry_struct("VkPhysicalDeviceSubgroupProperties"),
                     JSON_AT(root, "properties", "subgroupProperties"));
    add_core_versions(import, &chain, root, "properties", "Properties");
    chain_add_struct(import, &chain, registry_struct("VkPhysicalDeviceVulkan12Properties"),
                     JSON_AT(root, "propertiesCore12"));
    chain_add_rows(import, &chain, JSON_AT(root, "extended", "deviceproperties2"), "value");
    draft_set(import->drafts, import->device, "properties", chain_finish(import, &chain));
}

// Pairs of a VkFormat's number and its properties, unsupported ones included.
static void import_formats(Import *import, Json *pairs)
{
    if (!import_wants(import, (SectionOffer){"formats", pairs}))
        return;
    Formats formats = formats_begin(import);
    JSON_EACH (pair, pairs) {
        uint64_t number;
        bool has_number = coerce_unsigned(yyjson_arr_get_first(pair), sizeof(VkFormat), &number);
        const Enumerant *format = has_number ? enum_value(formats.enumeration, (int64_t)number) : NULL;
        if (format) {
            Chain *chain = formats_chain(formats, format);
            chain_add_struct(import, chain, chain->base, yyjson_arr_get(pair, 1));
        } else {
            import_remember(import, &import->unknown,
                            arena_printf(import->arena, "format %s",
                                         json_compact(import->arena, yyjson_arr_get_first(pair))));
        }
    }
    formats_finish(import, formats, NULL);
}

static void import_queue_families(Import *import, Json *queues)
{
    if (!yyjson_is_arr(queues) || !import_wants(import, (SectionOffer){"queueFamilies", queues}))
        return;
    const StructInfo *properties = registry_struct("VkQueueFamilyProperties");
    Draft *families =
        draft_set(import->drafts, import->device, "queueFamilies", yyjson_mut_arr(import->drafts));
    JSON_EACH (queue, queues)
        draft_set(import->drafts, yyjson_mut_arr_add_obj(import->drafts, families), properties->name,
                  import_struct(import, properties, queue));
}

static Draft *import_layers(Import *import, Json *given)
{
    Draft *layers = yyjson_is_arr(given) ? yyjson_mut_arr(import->drafts) : yyjson_mut_null(import->drafts);
    JSON_EACH (layer, given)
        if (yyjson_is_obj(layer))
            draft_set(
                import->drafts,
                draft_append(layers, import_struct(import, registry_struct("VkLayerProperties"), layer)),
                "extensions", import_extensions(import, JSON_AT(layer, "extensions")));
    return layers;
}

static void import_host(Import *import, Json *root)
{
    Json *environment = JSON_AT(root, "environment");
    import_set_text(import, import->source, "version", JSON_STRING(environment, "reportversion"));
    import_set_os(import, JSON_STRING(environment, "name"), JSON_STRING(environment, "version"));
    // Some releases for Windows write stray bytes for its name.
    if (!DRAFT_STRING(import->host, "platform") &&
        yyjson_equals_str(JSON_AT(root, "surfacecapabilites", "surfaceExtension"), "VK_KHR_win32_surface"))
        import_set_text(import, import->host, "platform", "windows");
    import_set_text(import, import->host, "arch", JSON_STRING(environment, "architecture"));
    if (JSON_STRING(root, "properties", "displayName"))
        import_set_text(import, import->host, "model", JSON_STRING(root, "properties", "displayName"));
}

static void import_instance(Import *import, Json *given)
{
    Draft *instance = DRAFT_AT(import->report, "instance");
    if (import_wants(import, (SectionOffer){"instance"}))
        draft_set(import->drafts, instance, "extensions",
                  import_extensions(import, JSON_AT(given, "extensions")));
    if (import_wants(import, (SectionOffer){"instance.layers"}))
        draft_set(import->drafts, instance, "layers", import_layers(import, JSON_AT(given, "layers")));
}

bool import_capsviewer(Import *import, Json *root, Error *error)
{
    if (!yyjson_obj_size(JSON_AT(root, "properties")))
        return fail(error, "`properties` does not hold the device's properties");
    import->reuses_pieces = true;
    import_host(import, root);
    import_instance(import, JSON_AT(root, "instance"));
    import_device_extensions(import, JSON_AT(root, "extensions"), JSON_AT(root, "properties", "apiVersion"));
    import_features(import, root);
    import_properties(import, root);
    draft_set(
        import->drafts, import->device, "memory",
        import_struct(import, registry_struct("VkPhysicalDeviceMemoryProperties"), JSON_AT(root, "memory")));
    import_queue_families(import, JSON_AT(root, "queues"));
    import_formats(import, JSON_AT(root, "formats"));
    import_capsviewer_surface(import, root);
    // Some 64-bit values go through a double.
    yyjson_mut_obj_add_true(import->drafts, import_losses(import), "bigIntegers");
    import_note(
        import, "import-partial",
        "A CapsViewer report has only the structs that its release knew, few extensions' formats and no "
        "64-bit format flags.",
        "Run capsdump on that machine for the rest.");
    return true;
}

// VulkanCapsViewer's reports. They name no structs: sections and rows are mapped through the registry.
#include "base/strings.h"
#include "formats/import/capsviewer_surface.h"
#include "formats/import/coerce.h"
#include "formats/import/formats.h"

typedef VECTOR(const StructInfo *) Structs;

// For each of the registry's sources, the structs that it adds to this chain.
static Structs *index_by_source(Import *import, const StructInfo *head)
{
    Structs *index = ARENA_ARRAY(import->arena, Structs, registry_source_count);
    for (const StructInfo *const *extender = head->extenders; *extender; extender++)
        for (const Provider *provider = (*extender)->providers; provider && provider->name; provider++)
            PUSH(import->arena, index[provider->sources[0]], *extender);
    return index;
}

static bool add_row(Import *import, Chain *chain, Structs candidates, const char *name, Json *value)
{
    FOR_EACH (structure, candidates) {
        const MemberInfo *member = struct_member(*structure, name);
        if (member) {
            chain_add_member(import, chain, *structure, member, value);
            return true;
        }
    }
    return false;
}

// VK_KHR_shader_draw_parameters has rows, though only the version that took it in has a struct.
static Structs structs_of(const Structs *index, const Source *source)
{
    const Source *successor = registry_source(source->promoted_to);
    Structs own = index[source - registry_sources];
    return own.count || !successor ? own : index[successor - registry_sources];
}

// A row is {extension, name, <value_key>}, and those of one extension come together.
static void add_rows(Import *import, Chain *chain, Json *rows, const char *value_key)
{
    Structs *index = index_by_source(import, chain->head);
    const Source *source = NULL;
    JSON_EACH (row, rows) {
        const char *extension = JSON_STRING(row, "extension"), *name = JSON_STRING(row, "name");
        if (!extension || !name) {
            import_remember(import, &import->unreadable, "extended");
            continue;
        }
        if (!source || !equals(source->name, extension))
            source = registry_source(extension);
        if (!source)
            import_remember(import, &import->unknown, extension);
        else if (!add_row(import, chain, structs_of(index, source), name, JSON_AT(row, value_key)))
            import_remember(import, &import->unknown, arena_printf(import->arena, "%s.%s", extension, name));
    }
}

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
    Chain chain = chain_begin(registry_struct("VkPhysicalDeviceFeatures2"));
    chain_add_struct(import, &chain, chain.base, JSON_AT(root, "features"));
    add_core_versions(import, &chain, root, "features", "Features");
    add_rows(import, &chain, JSON_AT(root, "extended", "devicefeatures2"), "supported");
    draft_set(import->drafts, import->device, "features", chain_finish(import, &chain));
}

static void import_properties(Import *import, Json *root)
{
    Chain chain = chain_begin(registry_struct("VkPhysicalDeviceProperties2"));
    chain_add_struct(import, &chain, chain.base, JSON_AT(root, "properties"));
    chain_add_struct(import, &chain, registry_struct("VkPhysicalDeviceSubgroupProperties"),
                     JSON_AT(root, "properties", "subgroupProperties"));
    add_core_versions(import, &chain, root, "properties", "Properties");
    chain_add_struct(import, &chain, registry_struct("VkPhysicalDeviceVulkan12Properties"),
                     JSON_AT(root, "propertiesCore12"));
    add_rows(import, &chain, JSON_AT(root, "extended", "deviceproperties2"), "value");
    draft_set(import->drafts, import->device, "properties", chain_finish(import, &chain));
}

// Pairs of a VkFormat's number and its properties, unsupported ones included.
static void import_formats(Import *import, Json *pairs)
{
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
    if (!yyjson_is_arr(queues))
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
    Draft *instance = DRAFT_AT(import->report, "instance");
    draft_set(import->drafts, instance, "extensions",
              import_extensions(import, JSON_AT(root, "instance", "extensions")));
    draft_set(import->drafts, instance, "layers", import_layers(import, JSON_AT(root, "instance", "layers")));
}

bool import_capsviewer(Import *import, Json *root, Error *error)
{
    if (!yyjson_obj_size(JSON_AT(root, "properties")))
        return fail(error, "`properties` does not hold the device's properties");
    import_host(import, root);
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

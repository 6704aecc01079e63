#include "formats/import/profiles.h"

#include "base/strings.h"
#include "formats/import/coerce.h"
#include "formats/profile_export.h"

Json *first_profile(Json *root)
{
    JSON_EACH_KEY (name, profile, JSON_AT(root, "profiles"))
        return profile;
    return NULL;
}

// vulkaninfo does not pad its dates.
static void import_date(Import *import, Json *profile)
{
    const char *date = JSON_STRING(yyjson_arr_get_first(JSON_AT(profile, "history")), "date");
    Names parts = split(import->arena, date ? date : "", "-");
    unsigned long numbers[3] = {0};
    for (size_t i = 0; parts.count == COUNT_OF(numbers) && i < parts.count; i++)
        numbers[i] = strtoul(parts.items[i], NULL, 10);
    unsigned long year = numbers[0], month = numbers[1], day = numbers[2];
    if (year && year <= 9999 && month <= 12 && day <= 31)
        import_set_text(import, import->source, "date",
                        arena_printf(import->arena, "%04lu-%02lu-%02lu", year, month, day));
    else if (date)
        import_remember(import, &import->unreadable, "date");
}

// A portability device has a second block, for its subset's extension and structs.
static Json *all_extensions(Import *import, Json *blocks)
{
    Draft *merged = NULL;
    JSON_EACH_KEY (block_name, block, blocks) {
        Json *extensions = JSON_AT(block, "extensions");
        if (!merged && yyjson_is_obj(extensions))
            merged = yyjson_mut_obj(import->drafts);
        JSON_EACH_KEY (name, revision, extensions)
            yyjson_mut_obj_add_val(import->drafts, merged, name,
                                   yyjson_val_mut_copy(import->drafts, revision));
    }
    return json_from_draft(import->arena, merged);
}

static void import_section(Import *import, Json *blocks, const char *section, const char *head)
{
    Chain chain = chain_begin_section(import, section, head);
    JSON_EACH_KEY (name, block, blocks)
        chain_add_named(import, &chain, JSON_AT(block, section));
    draft_set(import->drafts, import->device, section, chain_finish(import, &chain));
}

static void import_block_section(Import *import, Json *block, const char *section, const char *head)
{
    Chain chain = chain_begin(registry_struct(head));
    chain_add_named(import, &chain, JSON_AT(block, section));
    draft_set(import->drafts, import->device, section, chain_finish(import, &chain));
}

static void import_formats(Import *import, Json *blocks, WasAsked *was_asked)
{
    Formats formats = formats_begin(import);
    JSON_EACH_KEY (block_name, block, blocks)
        JSON_EACH_KEY (name, structs, JSON_AT(block, "formats")) {
            const Enumerant *format = enum_value_named(formats.enumeration, name);
            if (format)
                chain_add_named(import, formats_chain(formats, format), structs);
            else
                import_remember(import, &import->unknown, name);
        }
    formats_finish(import, formats, was_asked);
}

static void import_queue_families(Import *import, Json *given)
{
    if (!yyjson_arr_size(given))
        return;
    Draft *families =
        draft_set(import->drafts, import->device, "queueFamilies", yyjson_mut_arr(import->drafts));
    JSON_EACH (structs, given) {
        Chain chain = chain_begin(registry_struct("VkQueueFamilyProperties2"));
        chain_add_named(import, &chain, structs);
        draft_append(families, chain_finish(import, &chain));
    }
}

// NULL if several blocks have a part of it.
static Json *only_part(Json *blocks, const char *key)
{
    Json *part = NULL;
    JSON_EACH_KEY (name, block, blocks) {
        if (part && JSON_AT(block, key))
            return NULL;
        part = OR_ELSE(part, JSON_AT(block, key));
    }
    return part;
}

static bool wants(const Import *import, const char *section, Json *origin)
{
    return import_wants(import, (SectionOffer){section, origin, &import->sources});
}

void import_profile_block(Import *import, Json *block)
{
    import_device_extensions(import, JSON_AT(block, "extensions"),
                             JSON_AT(block, "properties", "VkPhysicalDeviceProperties", "apiVersion"));
    if (wants(import, "features", NULL))
        import_block_section(import, block, "features", "VkPhysicalDeviceFeatures2");
    import_block_section(import, block, "properties", "VkPhysicalDeviceProperties2");
    if (wants(import, "queueFamilies", NULL))
        import_queue_families(import, JSON_AT(block, "queueFamiliesProperties"));
    if (wants(import, "queries", NULL))
        import_video_profiles(import, JSON_AT(block, "videoProfiles"));
}

// The count of parts says how it was split: as Intel does on Windows, as Vulkan does, or as NVIDIA does.
bool pack_dotted_version(Arena *arena, const char *text, uint32_t *packed)
{
    static const uint8_t WIDTHS[][4] = {[2] = {18, 14}, [3] = {10, 10, 12}, [4] = {10, 8, 8, 6}};
    Names parts = split(arena, text, ".");
    bool fits = parts.count >= 2 && parts.count < COUNT_OF(WIDTHS) && !text[strspn(text, "0123456789.")];
    *packed = 0;
    for (size_t i = 0; fits && i < parts.count; i++) {
        uint64_t part = strtoull(parts.items[i], NULL, 10);
        fits = part >> WIDTHS[parts.count][i] == 0;
        *packed = *packed << WIDTHS[parts.count][i] | (uint32_t)part;
    }
    return fits;
}

bool import_profile_device(Import *import, Json *root, WasAsked *was_asked, Error *error)
{
    Json *blocks = JSON_AT(root, "capabilities"), *main_block = NULL, *core = NULL;
    JSON_EACH_KEY (name, block, blocks)
        if (!yyjson_is_obj(core)) {
            main_block = block;
            core = JSON_AT(block, "properties", "VkPhysicalDeviceProperties");
        }
    if (!yyjson_is_obj(core))
        return fail(error, "no block of `capabilities` has VkPhysicalDeviceProperties");
    import_date(import, first_profile(root));
    import_device_extensions(import, all_extensions(import, blocks), JSON_AT(core, "apiVersion"));
    if (wants(import, "features", only_part(blocks, "features")))
        import_section(import, blocks, "features", "VkPhysicalDeviceFeatures2");
    import_section(import, blocks, "properties", "VkPhysicalDeviceProperties2");
    if (wants(import, "formats", only_part(blocks, "formats")))
        import_formats(import, blocks, was_asked);
    if (wants(import, "queueFamilies", JSON_AT(main_block, "queueFamiliesProperties")))
        import_queue_families(import, JSON_AT(main_block, "queueFamiliesProperties"));
    if (wants(import, "queries", JSON_AT(main_block, "videoProfiles")))
        import_video_profiles(import, JSON_AT(main_block, "videoProfiles"));
    return true;
}

// vulkaninfo asks about all the formats of each version and extension that its own header has.
static bool vulkaninfo_asked(int64_t format, bool lists_sibling)
{
    bool is_vulkan_1_1 =
        format >= VK_FORMAT_G8B8G8R8_422_UNORM && format <= VK_FORMAT_G16_B16_R16_3PLANE_444_UNORM;
    return format <= LAST_VULKAN_1_0_FORMAT || is_vulkan_1_1 || lists_sibling;
}

bool import_vulkaninfo(Import *import, Json *root, Error *error)
{
    if (!import_profile_device(import, root, vulkaninfo_asked, error))
        return false;
    yyjson_mut_obj_add_uint(import->drafts, import_losses(import), "floatDigits", PROFILE_FLOAT_DIGITS);
    yyjson_mut_obj_add_true(import->drafts, import_losses(import), "unregisteredFlags");
    import_note(import, "import-partial",
                "vulkaninfo's JSON has no memory heaps, no instance and few vendors' structs, and it rounds "
                "floats to 6 digits.",
                "Run capsdump on that machine for the rest.");
    return true;
}

bool import_exported_profile(Import *import, Json *root, Error *error)
{
    if (!import_profile_device(import, profile_as_described(import->arena, root), NULL, error))
        return false;
    Json *queries = JSON_AT(root, "capsdump", "queries");
    if (yyjson_obj_size(queries))
        draft_set(import->drafts, import->device, "queries", draft_copy(import->drafts, queries));
    JSON_EACH_KEY (loss, value, JSON_AT(root, "capsdump", "loses"))
        draft_set(import->drafts, import_losses(import), loss, draft_copy(import->drafts, value));
    // Release 0.1.0 wrote the profile's block alone, which has no place for them.
    if (!JSON_AT(root, "capsdump", "describes"))
        yyjson_mut_obj_add_true(import->drafts, import_losses(import), "unregisteredExtensions");
    import_note(import, "import-partial",
                "The Profiles schema has no memory heaps, no instance and few queries.",
                "`capsdump --json` keeps everything.");
    return true;
}

// gpuinfo.org's profile exports: CapsViewer's reports after a trip through the site's database.
#include "base/strings.h"
#include "formats/import/profiles.h"
#include "model/promotion.h"

// CapsViewer asks about an extension's formats only if the device lists it, and stops one short of the last.
static bool capsviewer_asked(int64_t format, bool lists_sibling)
{
    bool is_ycbcr = format >= VK_FORMAT_G8B8G8R8_422_UNORM && format < VK_FORMAT_G16_B16_R16_3PLANE_444_UNORM;
    bool is_pvrtc =
        format >= VK_FORMAT_PVRTC1_2BPP_UNORM_BLOCK_IMG && format < VK_FORMAT_PVRTC2_4BPP_SRGB_BLOCK_IMG;
    return format <= LAST_VULKAN_1_0_FORMAT || (lists_sibling && (is_ycbcr || is_pvrtc));
}

// The site splits the number by vendor alone, often wrongly, but loses no bit.
static Draft *packed_driver_version(Import *import, const char *text)
{
    uint32_t packed;
    return pack_dotted_version(import->arena, text, &packed) ? yyjson_mut_uint(import->drafts, packed)
                                                             : yyjson_mut_null(import->drafts);
}

// "<device> driver <version> on <Os> <version>". A device's own name may hold the word "driver".
static void import_label(Import *import, const char *label)
{
    static const char DRIVER[] = " driver ", ON[] = " on ";
    const char *driver = NULL;
    for (const char *found = label; found && (found = strstr(found, DRIVER)); found++)
        driver = found;
    const char *version = driver ? driver + strlen(DRIVER) : NULL;
    const char *on = version ? strstr(version, ON) : NULL;
    if (!on) {
        import_remember(import, &import->unreadable, "label");
        return;
    }
    Arena *arena = import->arena;
    const char *name = arena_strndup(arena, label, (size_t)(driver - label));
    const char *os = on + strlen(ON), *space = strchr(os, ' ');
    import_set_os(import, arena_strndup(arena, os, strcspn(os, " ")), space ? space + 1 : NULL);
    Draft *core = DRAFT_AT(import->device, "properties", "VkPhysicalDeviceProperties");
    if (starts_with(os, "Android")) // the name is the phone's
        import_set_text(import, import->host, "model", name);
    else
        import_set_text(import, core, "deviceName", name);
    draft_set(import->drafts, core, "driverVersion",
              packed_driver_version(import, arena_strndup(arena, version, (size_t)(on - version))));
}

// The database keeps these as columns. It keeps all other properties as text.
static bool is_stored_as_columns(const char *structure)
{
    return equals(structure, "VkPhysicalDeviceProperties") ||
           equals(structure, "VkPhysicalDeviceSubgroupProperties") ||
           starts_with(structure, "VkPhysicalDeviceVulkan1");
}

// What the aggregate struct says of the same member, or NULL.
static Draft *promoted_value(Draft *properties, const char *structure_name, const char *member)
{
    const StructInfo *structure = registry_struct(structure_name);
    Field twin = promotion_twin((Field){structure, struct_member(structure, member)});
    return twin.member ? DRAFT_AT(properties, twin.structure->name, twin.member->name) : NULL;
}

// The site used to read the text "false" as true. Exports from 2024 do, and those from 2026 do not.
static void distrust_booleans(Import *import)
{
    const char *date = DRAFT_STRING(import->source, "date");
    if (date && strcmp(date, "2026") >= 0)
        return;
    size_t unknown = 0;
    Draft *properties = DRAFT_AT(import->device, "properties");
    DRAFT_EACH_KEY (structure, members, properties) {
        if (is_stored_as_columns(structure))
            continue;
        DRAFT_EACH_KEY (name, value, members) {
            if (!yyjson_mut_is_true(value))
                continue;
            Draft *trusted = promoted_value(properties, structure, name);
            if (yyjson_mut_is_bool(trusted)) {
                yyjson_mut_set_bool(value, yyjson_mut_is_true(trusted));
            } else {
                yyjson_mut_set_null(value);
                unknown++;
            }
        }
    }
    if (unknown)
        import_note(
            import, "import-untrusted-booleans",
            arena_printf(import->arena,
                         "Exports from before 2026 turn false into true in extensions' properties, so "
                         "%zu such values are unknown.",
                         unknown),
            "Export the report again, or download it in CapsViewer's own format.");
}

// The site reads "1.2.7.1" as major, minor, patch and subminor. The struct has the last two the other way.
static void repair_conformance_versions(Import *import)
{
    DRAFT_EACH_KEY (structure, members, DRAFT_AT(import->device, "properties")) {
        Draft *version = DRAFT_AT(members, "conformanceVersion");
        Draft *subminor = DRAFT_AT(version, "patch"), *patch = DRAFT_AT(version, "subminor");
        if (!subminor || !patch)
            continue;
        draft_set(import->drafts, version, "subminor", yyjson_mut_val_mut_copy(import->drafts, subminor));
        draft_set(import->drafts, version, "patch", yyjson_mut_val_mut_copy(import->drafts, patch));
    }
}

bool import_gpuinfo(Import *import, Json *root, Error *error)
{
    if (!import_profile_device(import, root, capsviewer_asked, error))
        return false;
    import_label(import, JSON_STRING(first_profile(root), "label"));
    record_gpuinfo_losses(import, JSON_STRING(root, "$schema"));
    repair_conformance_versions(import);
    import_note(
        import, "import-partial",
        "A gpuinfo.org export has no memory heaps, instance, device ID or device type. It rounds some "
        "numbers and drops some flags and extensions.",
        "The same report in CapsViewer's own format holds more.");
    distrust_booleans(import);
    return true;
}

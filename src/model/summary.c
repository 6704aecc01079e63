#include "model/summary.h"

#include <inttypes.h>

#include "base/strings.h"
#include "model/promotion.h"

static const char *FIELDS[] = {"name",   "vendor",        "type",      "apiVersion",
                               "driver", "driverVersion", "vramBytes", "pciAddress",
                               "uuid",   "memoryBytes",   "freeBytes", "driverRelease"};
const Names SUMMARY_FIELDS = {FIELDS, COUNT_OF(FIELDS)};

const char *const SUMMARY_STRUCTS[] = {"VkPhysicalDeviceProperties",
                                       "VkPhysicalDeviceDriverProperties",
                                       "VkPhysicalDeviceIDProperties",
                                       "VkPhysicalDevicePCIBusInfoPropertiesEXT",
                                       "VkPhysicalDeviceVulkan11Properties",
                                       "VkPhysicalDeviceVulkan12Properties",
                                       NULL};

const char *vendor_name(uint64_t vendor_id)
{
    static const struct {
        uint64_t id;
        const char *name;
    } VENDORS[] = {
        {VENDOR_AMD, "AMD"},       {VENDOR_NVIDIA, "NVIDIA"}, {VENDOR_INTEL, "Intel"},
        {0x1010, "Imagination"},   {0x106b, "Apple"},         {0x13b5, "Arm"},
        {0x1414, "Microsoft"},     {0x144d, "Samsung"},       {0x14e4, "Broadcom"},
        {0x19e5, "Huawei"},        {0x1ae0, "Google"},        {0x1af4, "Red Hat"},
        {0x1ed5, "Moore Threads"}, {0x5143, "Qualcomm"},      {0x4d4f4351, "Qualcomm"},
        {0x10001, "Vivante"},      {0x10002, "VeriSilicon"},  {0x10005, "Mesa"},
    };
    for (size_t i = 0; i < COUNT_OF(VENDORS); i++)
        if (VENDORS[i].id == vendor_id)
            return VENDORS[i].name;
    return NULL;
}

const char *api_version_text(Arena *arena, uint64_t packed)
{
    return arena_printf(arena, "%u.%u.%u", API_MAJOR(packed), API_MINOR(packed), API_PATCH(packed));
}

static const char *type_name(const char *device_type)
{
    static const char *const TYPES[][2] = {{"_DISCRETE_GPU", "discrete"},
                                           {"_INTEGRATED_GPU", "integrated"},
                                           {"_VIRTUAL_GPU", "virtual"},
                                           {"_CPU", "cpu"},
                                           {"_OTHER", "other"}};
    for (size_t i = 0; i < COUNT_OF(TYPES); i++)
        if (ends_with(device_type, TYPES[i][0]))
            return TYPES[i][1];
    return NULL;
}

bool is_software_type(const char *type)
{
    return equals(type, "cpu");
}

// A renderer may claim another type, or be passed on by a driver that puts its name in brackets, as Venus
// does.
static bool is_named_as_software(Draft *summary, const char *driver_id)
{
    if (equals(driver_id, "VK_DRIVER_ID_MESA_LLVMPIPE") ||
        equals(driver_id, "VK_DRIVER_ID_GOOGLE_SWIFTSHADER"))
        return true;
    static const char *const RENDERERS[] = {"llvmpipe", "SwiftShader", "Microsoft Basic Render Driver"};
    for (size_t i = 0; i < COUNT_OF(RENDERERS); i++)
        if (strstr(OR_ELSE(DRAFT_STRING(summary, "name"), ""), RENDERERS[i]) ||
            starts_with(DRAFT_STRING(summary, "driver"), RENDERERS[i]))
            return true;
    return false;
}

// From its own struct, or else from the one that it was promoted into. NULL if it is empty.
static const char *property_text(Draft *properties, const char *structure, const char *member)
{
    const char *text = DRAFT_STRING(properties, structure, member);
    if (!text) {
        Field twin = promotion_twin(field_named(structure, member));
        text = DRAFT_STRING(properties, twin.structure->name, twin.member->name);
    }
    return text && *text ? text : NULL;
}

static const char *driver_property(Draft *properties, const char *member)
{
    return property_text(properties, "VkPhysicalDeviceDriverProperties", member);
}

static const char *pci_address(Arena *arena, Draft *bus)
{
    if (!yyjson_mut_is_uint(DRAFT_AT(bus, "pciBus")))
        return NULL;
    return arena_printf(arena, "%04" PRIx64 ":%02" PRIx64 ":%02" PRIx64 ".%" PRIx64,
                        DRAFT_UINT(bus, "pciDomain"), DRAFT_UINT(bus, "pciBus"), DRAFT_UINT(bus, "pciDevice"),
                        DRAFT_UINT(bus, "pciFunction"));
}

// All zeroes name no device: a driver left it unset, or someone blanked it.
static const char *device_uuid(Draft *properties)
{
    const char *uuid = property_text(properties, "VkPhysicalDeviceIDProperties", "deviceUUID");
    return uuid && uuid[strspn(uuid, "0-")] ? uuid : NULL;
}

static void add_text(DraftStore *drafts, Draft *summary, const char *key, const char *text)
{
    draft_set(drafts, summary, key, text && *text ? yyjson_mut_str(drafts, text) : yyjson_mut_null(drafts));
}

static void add_bytes(DraftStore *drafts, Draft *summary, const char *key, uint64_t bytes, bool is_known)
{
    draft_set(drafts, summary, key, is_known ? yyjson_mut_uint(drafts, bytes) : yyjson_mut_null(drafts));
}

void summary_complete(DraftStore *drafts, Draft *summary, LocalMemory memory, DriverVersion driver)
{
    if (is_named_as_software(summary, driver.driver_id))
        add_text(drafts, summary, "type", "cpu");
    bool is_shared = shares_system_memory(summary);
    add_bytes(drafts, summary, "vramBytes", is_shared ? 0 : memory.total,
              is_shared || is_size_of_card(memory, summary));
    add_bytes(drafts, summary, "memoryBytes", memory.total, memory.total);
    add_bytes(drafts, summary, "freeBytes", memory.free, memory.has_budget);
    add_text(drafts, summary, "driverRelease",
             driver_release(drafts->alc.ctx, DRAFT_STRING(summary, "driver"), driver.driver_info));
}

Draft *summarise_device(Arena *arena, DraftStore *drafts, Draft *device)
{
    Draft *properties = DRAFT_AT(device, "properties");
    Draft *core = DRAFT_AT(properties, "VkPhysicalDeviceProperties");
    Draft *api = DRAFT_AT(core, "apiVersion"), *packed = DRAFT_AT(core, "driverVersion");
    uint64_t vendor_id = DRAFT_UINT(core, "vendorID");
    const char *vendor = vendor_name(vendor_id), *type = type_name(DRAFT_STRING(core, "deviceType"));
    if (!vendor && vendor_id)
        vendor = arena_printf(arena, "0x%04" PRIx64, vendor_id);
    DriverVersion version = {(uint32_t)yyjson_mut_get_uint(packed), vendor_id,
                             driver_property(properties, "driverID"),
                             driver_property(properties, "driverInfo")};

    Draft *summary = yyjson_mut_obj(drafts);
    add_text(drafts, summary, "name", DRAFT_STRING(core, "deviceName"));
    add_text(drafts, summary, "vendor", vendor);
    add_text(drafts, summary, "type", type);
    add_text(drafts, summary, "apiVersion",
             yyjson_mut_is_uint(api) ? api_version_text(arena, yyjson_mut_get_uint(api)) : NULL);
    add_text(drafts, summary, "driver", driver_property(properties, "driverName"));
    add_text(drafts, summary, "driverVersion",
             yyjson_mut_is_uint(packed) ? driver_version_text(arena, version) : NULL);
    add_bytes(drafts, summary, "vramBytes", 0, false);
    add_text(drafts, summary, "pciAddress",
             pci_address(arena, DRAFT_AT(properties, "VkPhysicalDevicePCIBusInfoPropertiesEXT")));
    add_text(drafts, summary, "uuid", device_uuid(properties));
    summary_complete(drafts, summary, local_memory_of(DRAFT_AT(device, "memory"), summary), version);
    return summary;
}

#include "model/summary.h"

#include <inttypes.h>

#include "base/strings.h"
#include "registry.h"

static const char *FIELDS[] = {"name",          "vendor",    "type",       "apiVersion", "driver",
                               "driverVersion", "vramBytes", "pciAddress", "uuid"};
const Names SUMMARY_FIELDS = {FIELDS, COUNT_OF(FIELDS)};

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

// A property from its own struct, or else from the core struct that it was promoted into.
static Draft *promoted(Draft *properties, const char *own, const char *core, const char *member)
{
    Draft *value = DRAFT_AT(properties, own, member);
    return value && !yyjson_mut_is_null(value) ? value : DRAFT_AT(properties, core, member);
}

static const char *driver_property(Draft *properties, const char *member)
{
    const char *text = yyjson_mut_get_str(promoted(properties, "VkPhysicalDeviceDriverProperties",
                                                   "VkPhysicalDeviceVulkan12Properties", member));
    return text && *text ? text : NULL;
}

// AMD's drivers, and Intel's for its cards, carve the host-visible heap out of the main one.
// Elsewhere a second device-local heap is a window onto the first.
static Draft *vram_bytes(DraftStore *drafts, Draft *heaps, uint64_t vendor_id, const char *type)
{
    bool are_disjoint = vendor_id == VENDOR_AMD || (vendor_id == VENDOR_INTEL && equals(type, "discrete"));
    uint64_t bytes = 0;
    DRAFT_EACH (heap, heaps) {
        uint64_t size = DRAFT_UINT(heap, "size");
        if (draft_has_string(DRAFT_AT(heap, "flags"), "VK_MEMORY_HEAP_DEVICE_LOCAL_BIT"))
            bytes = are_disjoint ? bytes + size : bytes > size ? bytes : size;
    }
    return bytes ? yyjson_mut_uint(drafts, bytes) : yyjson_mut_null(drafts);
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
    const char *uuid = yyjson_mut_get_str(promoted(properties, "VkPhysicalDeviceIDProperties",
                                                   "VkPhysicalDeviceVulkan11Properties", "deviceUUID"));
    return uuid && uuid[strspn(uuid, "0-")] ? uuid : NULL;
}

static void add_text(DraftStore *drafts, Draft *summary, const char *key, const char *text)
{
    draft_set(drafts, summary, key, text && *text ? yyjson_mut_str(drafts, text) : yyjson_mut_null(drafts));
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
    draft_set(drafts, summary, "vramBytes",
              vram_bytes(drafts, DRAFT_AT(device, "memory", "memoryHeaps"), vendor_id, type));
    add_text(drafts, summary, "pciAddress",
             pci_address(arena, DRAFT_AT(properties, "VkPhysicalDevicePCIBusInfoPropertiesEXT")));
    add_text(drafts, summary, "uuid", device_uuid(properties));
    return summary;
}

#include "query/steering.h"

#include <inttypes.h>

#include "base/strings.h"

static Json *core_properties(const PlacedDevice *placed)
{
    return JSON_AT(placed->device, "properties", "VkPhysicalDeviceProperties");
}

// Of a device's core properties, or of a card.
static bool is_same_model(Json *first, Json *second)
{
    return JSON_UINT(first, "vendorID") == JSON_UINT(second, "vendorID") &&
           JSON_UINT(first, "deviceID") == JSON_UINT(second, "deviceID");
}

// What else on the machine a program could take for the picked device.
typedef struct {
    bool equal_card;   // another GPU with its vendor and device IDs
    bool equal_driver; // a device with those IDs under another driver
    bool other_driver; // any device under another driver
} Rivals;

static Rivals find_rivals(Json *report, const GpuInventory *inventory, const PlacedDevice *picked,
                          bool is_narrowed)
{
    Rivals rivals = {0};
    Json *model = core_properties(picked);
    const char *manifest = JSON_STRING(picked->device, "driverManifest");
    FOR_EACH (placed, inventory->devices) {
        bool is_equal = placed != picked && is_same_model(core_properties(placed), model);
        bool has_other_driver = !equals(JSON_STRING(placed->device, "driverManifest"), manifest);
        rivals.equal_card |= is_equal && placed->preferred != picked->preferred;
        rivals.equal_driver |= is_equal && (has_other_driver || placed->preferred == picked->preferred);
        rivals.other_driver |= has_other_driver;
    }
    JSON_EACH (card, JSON_AT(report, "host", "pciGpus"))
        rivals.equal_card |= picked->card && card != picked->card && is_same_model(card, model) &&
                             yyjson_arr_size(JSON_AT(card, "devices"));
    JSON_EACH (driver, JSON_AT(report, "drivers"))
        rivals.other_driver |=
            yyjson_arr_size(JSON_AT(driver, "devices")) && !equals(JSON_STRING(driver, "manifest"), manifest);
    rivals.equal_driver |= is_narrowed && rivals.other_driver;
    rivals.equal_card |= is_narrowed && !picked->card && JSON_STRING(picked->device, "summary", "pciAddress");
    return rivals;
}

static bool has_selection_layer(Json *report)
{
    JSON_EACH (layer, JSON_AT(report, "instance", "layers"))
        if (equals(JSON_STRING(layer, "layerName"), "VK_LAYER_MESA_device_select"))
            return true;
    return false;
}

// pci-0000_01_00_0, or NULL.
static const char *prime_tag(Arena *arena, const PlacedDevice *picked)
{
    const char *address = JSON_STRING(picked->device, "summary", "pciAddress");
    return address ? arena_printf(arena, "pci-%s", join(arena, split(arena, address, ":."), "_")) : NULL;
}

// The loader would cut a path at its list's separator, and no line of a shell script can hold a control
// character.
static bool can_stand_in_variable(const char *path)
{
    for (const char *at = path; at && *at; at++)
        if ((unsigned char)*at < ' ' || *at == (*path == '/' ? ':' : ';'))
            return false;
    return path && *path && *path != '~';
}

static void set(Arena *arena, Steering *steering, const char *name, const char *value)
{
    PUSH(arena, steering->variables, {name, value});
}

// Mesa's layer takes the last device with the IDs, and reads DRI_PRIME only if none has them:
// https://gitlab.freedesktop.org/mesa/mesa/-/tree/main/src/vulkan/device-select-layer
// The loader puts VK_LOADER_DEVICE_SELECT first on Linux, and has its filters since 1.4.326.
Steering steer_to(Arena *arena, Json *report, const GpuInventory *inventory, const PlacedDevice *picked,
                  bool is_narrowed)
{
    Steering steering = {0};
    Rivals rivals = find_rivals(report, inventory, picked, is_narrowed);
    const char *tag = prime_tag(arena, picked), *manifest = JSON_STRING(picked->device, "driverManifest");
    uint64_t vendor = JSON_UINT(core_properties(picked), "vendorID");
    uint64_t model = JSON_UINT(core_properties(picked), "deviceID");
    bool has_layer = has_selection_layer(report), goes_by_address = tag && (rivals.equal_card || !vendor);
    if (vendor || tag) {
        set(arena, &steering, "MESA_VK_DEVICE_SELECT",
            goes_by_address ? "" : arena_printf(arena, "%04" PRIx64 ":%04" PRIx64, vendor, model));
        set(arena, &steering, "DRI_PRIME", OR_ELSE(tag, ""));
        set(arena, &steering, "MESA_VK_DEVICE_SELECT_FORCE_DEFAULT_DEVICE", "1");
    }
    if (vendor) {
        set(arena, &steering, "VK_LOADER_DEVICE_SELECT",
            arena_printf(arena, "0x%" PRIx64 ":0x%" PRIx64, vendor, model));
        set(arena, &steering, "VK_LOADER_VENDOR_ID_FILTER", arena_printf(arena, "0x%" PRIx64, vendor));
        set(arena, &steering, "VK_LOADER_DEVICE_ID_FILTER", arena_printf(arena, "0x%" PRIx64, model));
    }
    // A manifest serves programs of one architecture, so it is named only where nothing else will do.
    bool needs_manifest = rivals.equal_driver || (rivals.other_driver && !has_layer);
    if (needs_manifest && can_stand_in_variable(manifest)) {
        set(arena, &steering, "VK_DRIVER_FILES", manifest);
        set(arena, &steering, "VK_ICD_FILENAMES", manifest);
    }
    if (!steering.variables.count)
        steering.caveat = "the report has no IDs or address for it, so no variable can name it";
    else if (rivals.equal_card && !(tag && has_layer))
        steering.caveat = "a program may take an equal card in its place: only Mesa's selection layer tells "
                          "them apart, by their PCI addresses, and the report does not show both";
    else if (rivals.equal_driver && !can_stand_in_variable(manifest))
        steering.caveat =
            "a program may take it under another driver: the report has no usable path for this one";
    return steering;
}

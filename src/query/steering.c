#include "query/steering.h"

#include <inttypes.h>

#include "base/strings.h"
#include "registry.h"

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
    bool equal_before,
        equal_after;   // another GPU with its vendor and device IDs, by the order of PCI addresses
    bool equal_driver; // a device with those IDs under another driver
    bool other_driver; // any device under another driver
} Rivals;

// Without both addresses it may stand on either side.
static void add_equal_card(Rivals *rivals, const char *address, const char *picked_address)
{
    int order = address && picked_address ? strcmp(address, picked_address) : 0;
    rivals->equal_before |= order <= 0;
    rivals->equal_after |= order >= 0;
}

static Rivals find_rivals(Json *report, const GpuInventory *inventory, const PlacedDevice *picked,
                          bool is_narrowed)
{
    Rivals rivals = {0};
    Json *model = core_properties(picked);
    const char *manifest = JSON_STRING(picked->device, "driverManifest");
    const char *address = JSON_STRING(picked->device, "summary", "pciAddress");
    FOR_EACH (placed, inventory->devices) {
        bool is_equal = placed != picked && is_same_model(core_properties(placed), model);
        bool has_other_driver =
            placed != picked && !equals(JSON_STRING(placed->device, "driverManifest"), manifest);
        if (is_equal && placed->preferred != picked->preferred)
            add_equal_card(&rivals, JSON_STRING(placed->device, "summary", "pciAddress"), address);
        rivals.equal_driver |=
            is_equal && (placed->preferred == picked->preferred || (manifest && has_other_driver));
        rivals.other_driver |= has_other_driver;
    }
    JSON_EACH (card, JSON_AT(report, "host", "pciGpus"))
        if (picked->card && card != picked->card && is_same_model(card, model) &&
            yyjson_arr_size(JSON_AT(card, "devices")))
            add_equal_card(&rivals, JSON_STRING(card, "address"), address);
    JSON_EACH (driver, JSON_AT(report, "drivers"))
        rivals.other_driver |=
            yyjson_arr_size(JSON_AT(driver, "devices")) && !equals(JSON_STRING(driver, "manifest"), manifest);
    rivals.equal_driver |= is_narrowed && rivals.other_driver;
    if (is_narrowed && !picked->card && address)
        add_equal_card(&rivals, NULL, address);
    return rivals;
}

// The Vulkan version that Mesa's selection layer was written for, or 0 without the layer.
static uint64_t selection_layer_version(Json *report)
{
    JSON_EACH (layer, JSON_AT(report, "instance", "layers"))
        if (equals(JSON_STRING(layer, "layerName"), "VK_LAYER_MESA_device_select"))
            return OR_ELSE(JSON_UINT(layer, "specVersion"), 1);
    return 0;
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

typedef enum { LAYER_CANNOT_TELL, LAYER_GOES_BY_IDS, LAYER_GOES_BY_ADDRESS } LayerChoice;

// How Mesa's selection layer can single the device out. Of several with the IDs it takes the last, and it
// reads DRI_PRIME only if none has them:
// https://gitlab.freedesktop.org/mesa/mesa/-/tree/main/src/vulkan/device-select-layer
//
// Mesa 22.3's answers an address with some other device, so only a layer for Vulkan 1.4 is trusted with one.
static LayerChoice layer_choice(const PlacedDevice *picked, Rivals rivals, uint64_t layer_version)
{
    if (JSON_UINT(core_properties(picked), "vendorID") && !rivals.equal_after)
        return LAYER_GOES_BY_IDS;
    return JSON_STRING(picked->device, "summary", "pciAddress") && layer_version >= API_VERSION(1, 4, 0)
               ? LAYER_GOES_BY_ADDRESS
               : LAYER_CANNOT_TELL;
}

static void steer_layer(Arena *arena, Steering *steering, const PlacedDevice *picked, LayerChoice choice)
{
    const char *tag = prime_tag(arena, picked);
    uint64_t vendor = JSON_UINT(core_properties(picked), "vendorID");
    uint64_t model = JSON_UINT(core_properties(picked), "deviceID");
    if (choice == LAYER_GOES_BY_ADDRESS) {
        // The layer cannot read addresses for a Vulkan 1.0 program. With `!` it then hides nothing, whereas
        // FORCE_DEFAULT_DEVICE would leave that program the wrong GPU alone.
        set(arena, steering, "MESA_VK_DEVICE_SELECT", "");
        set(arena, steering, "DRI_PRIME", arena_printf(arena, "%s!", tag));
        return;
    }
    if (!vendor)
        return;
    if (choice == LAYER_GOES_BY_IDS) {
        set(arena, steering, "MESA_VK_DEVICE_SELECT",
            arena_printf(arena, "%04" PRIx64 ":%04" PRIx64, vendor, model));
        set(arena, steering, "MESA_VK_DEVICE_SELECT_FORCE_DEFAULT_DEVICE", "1");
    } else {
        set(arena, steering, "NODEVICE_SELECT", "1"); // so that it does not undo the loader's order
    }
    // This also replaces the user's own DRI_PRIME=1, which means "any but the default".
    set(arena, steering, "DRI_PRIME", OR_ELSE(tag, ""));
}

// On Linux the loader puts the first device with the IDs in front. Since 1.4.326 it can also drop other
// models.
static void steer_loader(Arena *arena, Steering *steering, Json *model)
{
    const char *vendor = arena_printf(arena, "0x%" PRIx64, JSON_UINT(model, "vendorID"));
    const char *device = arena_printf(arena, "0x%" PRIx64, JSON_UINT(model, "deviceID"));
    if (!JSON_UINT(model, "vendorID"))
        return;
    set(arena, steering, "VK_LOADER_DEVICE_SELECT", arena_printf(arena, "%s:%s", vendor, device));
    set(arena, steering, "VK_LOADER_VENDOR_ID_FILTER", vendor);
    set(arena, steering, "VK_LOADER_DEVICE_ID_FILTER", device);
}

Steering steer_to(Arena *arena, Json *report, const GpuInventory *inventory, const PlacedDevice *picked,
                  bool is_narrowed)
{
    Steering steering = {0};
    Rivals rivals = find_rivals(report, inventory, picked, is_narrowed);
    uint64_t layer_version = selection_layer_version(report);
    LayerChoice choice = layer_choice(picked, rivals, layer_version);
    bool is_alone = layer_version && choice != LAYER_CANNOT_TELL;
    steer_layer(arena, &steering, picked, choice);
    steer_loader(arena, &steering, core_properties(picked));
    // A manifest serves programs of one architecture, so it is named only where nothing else will do.
    const char *manifest = JSON_STRING(picked->device, "driverManifest");
    if ((rivals.equal_driver || (rivals.other_driver && !is_alone)) && can_stand_in_variable(manifest)) {
        set(arena, &steering, "VK_DRIVER_FILES", manifest);
        set(arena, &steering, "VK_ICD_FILENAMES", manifest);
    }
    if (!steering.variables.count)
        steering.caveat = "the report has no IDs for it, so no variable can name it";
    else if (rivals.equal_before && !is_alone)
        steering.caveat =
            "a program may take an equal card in its place: only Mesa's selection layer tells them apart. "
            "Install Mesa 25's Vulkan drivers, whose layer serves any vendor's cards, or give the program "
            "the card's UUID";
    else if (rivals.equal_after && !is_alone)
        steering.caveat = "programs will see it first, but an equal card stays in sight";
    else if (rivals.equal_driver && !can_stand_in_variable(manifest))
        steering.caveat =
            "a program may take it under another driver: the report has no usable path for this one";
    else if (choice == LAYER_GOES_BY_ADDRESS)
        steering.caveat =
            "a program that asks for Vulkan 1.0 will still see the equal cards, and may take another";
    return steering;
}

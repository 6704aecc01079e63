// A device is what Vulkan lists; a GPU is the hardware. Two drivers may show one GPU, a broken one shows no
// device, and a setting may hide a device from programs. Every count, label, metric and gate asks here.
#pragma once

#include "base/json.h"
#include "base/vector.h"

// What tells devices apart. Unknown text is NULL, and an unknown number 0.
typedef struct {
    const char *name, *type, *driver, *pci_address, *uuid; // as in its summary
    const char *manifest, *hidden_by;                      // its driverManifest and hiddenBy
    uint64_t vendor_id, device_id;                         // from VkPhysicalDeviceProperties
} DeviceIdentity;

// For each device, the position of the one that stands for its GPU: its own, unless another shows the same
// hardware and is preferred. That is one that programs see, then a native one, then the first.
size_t *preferred_devices(Arena *arena, const DeviceIdentity *devices, size_t count);
// Whether it is another API's GPU in translation, as Dozen's are Direct3D's.
bool is_translated_device(const DeviceIdentity *device);

typedef enum {
    CARD_WORKS,        // it has a device
    CARD_NOT_EXPECTED, // none is due: a management chip, a compute card, another container's card
    CARD_UNUSED,       // it could have one with a driver or a setting that it lacks: a warning
    CARD_BROKEN,       // it should have one: an error
} CardState;

// Of a card without a device. `severity` and `code` are of the problem whose `where` is its address, or NULL.
// `equal_works`: a card with its vendorID and deviceID has a device.
CardState state_of_deviceless_card(const char *severity, const char *code, bool equal_works);

// The rest applies those rules to a whole report, captured, saved or imported.

typedef struct {
    Json *device;
    Json *preferred;       // the device that stands for its GPU: itself, unless it repeats that one
    Json *card;            // its GPU's entry in host.pciGpus, or NULL
    const char *hidden_by; // the variable, file or layer that keeps it from programs, or NULL
    bool is_software;
} PlacedDevice;

typedef struct {
    Json *card;    // in host.pciGpus or host.otherGpus
    Json *problem; // that explains why it has no device
    CardState state;
} MissingCard;

typedef struct {
    VECTOR(PlacedDevice) devices;      // all of them, in the report's order
    VECTOR(Json *) working;            // one device for each GPU that programs see; no software renderer
    VECTOR(MissingCard) missing_cards; // those that are CARD_UNUSED or CARD_BROKEN
    size_t broken_count;               // of those
} GpuInventory;

GpuInventory gpu_inventory(Arena *arena, Json *report);
// NULL for a device of another report.
const PlacedDevice *placed_device(const GpuInventory *inventory, Json *device);

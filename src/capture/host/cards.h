// The GPUs that the operating system knows of, whether or not Vulkan does.
#pragma once

#include "base/json.h"
#include "base/vector.h"

typedef enum {
    ROLE_GPU,
    ROLE_DISPLAY,          // only drives a screen, as a server's management chip does
    ROLE_COMPUTE,          // a GPU without graphics, such as AMD's Instinct
    ROLE_ACCELERATOR,      // no GPU at all, such as an NPU
    ROLE_VIRTUAL,          // a hypervisor's or WSL's
    ROLE_VIRTUAL_FUNCTION, // an SR-IOV share of another card
    ROLE_PASSTHROUGH,      // kept whole for a guest
    ROLE_VGPU_HOST,        // shared out among guests
    ROLE_PARTITIONED,      // split by NVIDIA's MIG
} CardRole;

// Speeds are in GT/s. 0 is unknown.
typedef struct {
    double speed, max_speed; // under load in this slot, and the card's best
    double idle_speed;       // if it is slower just now
    unsigned width, max_width;
} PcieLink;

// Zeroed, a member is unknown.
typedef struct {
    const char *address; // "0000:03:00.0", or off the PCI bus the system's name for it
    bool is_on_pci;
    uint32_t vendor_id, device_id, class_code;
    const char *kernel_driver; // NULL if none is bound
    CardRole role;
    bool has_numa_node;
    unsigned numa_node;
    PcieLink link;
    bool is_asleep;
    unsigned system_problem; // Device Manager's code for what is wrong with it

    const char *node;           // the file in /dev that its Vulkan driver opens
    int node_error;             // the errno of asking for access to that
    bool is_node_shared;        // its own is not known, so `node` is one for all of that driver's cards
    bool is_withheld;           // its kernel driver shows this process other cards, and not this one
    bool is_excluded_by_module; // a parameter of its kernel driver keeps it out of use
    bool lacks_egl_vendor_file; // libEGL has no file that leads it to NVIDIA's driver
    const char *module_version; // of its kernel driver, where the libraries must have the same
    const char *system_path;    // for the platform's own use

    VECTOR(size_t) devices; // the indexes of those that are on it
} Card;

typedef struct {
    Card *items;
    size_t count, capacity;
    bool knows_pci_bus;
    bool is_exhaustive; // the machine can have no GPU but these
} CardList;

// What its IDs and class say that a PCI card is for.
CardRole role_by_model(const Card *card);
// An NVIDIA GPU from before Kepler, or an Intel one from before Ivy Bridge.
bool predates_vulkan(const Card *card);
// A Radeon of GCN 1 or 2, which both of Linux's kernel drivers can drive.
bool is_early_gcn(const Card *card);
// Whether the bridge two levels above a card is part of it, so that the slot's link ends there.
bool is_built_in_switch(uint32_t card_vendor, uint32_t port_vendor, uint32_t port_device);
// An idle card slows its link. `slot_max_speed` is that of the port that it is plugged into, or 0.
PcieLink link_under_load(PcieLink seen, double slot_max_speed);
// Sets host.pciGpus and host.otherGpus.
void draft_cards(DraftStore *drafts, Draft *host, const CardList *cards);

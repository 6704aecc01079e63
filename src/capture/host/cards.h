// The display and 3D controllers on the PCI bus, from sysfs.
#pragma once

#include "base/json.h"
#include "base/vector.h"

#define NVIDIA_CONTROL_NODE "/dev/nvidiactl"

typedef struct {
    const char *address;
    uint32_t vendor_id, device_id;
    const char *kernel_driver; // or NULL
    const char *folder;        // in sysfs
    Draft *entry;              // in host.pciGpus
} Card;

typedef VECTOR(Card) Cards;

// Also sets host.pciGpus, which stays unknown where there is no sysfs.
Cards find_cards(Arena *arena, DraftStore *drafts, Draft *host);
// Lists under each card the devices that are on it. The devices must have their summaries.
void match_cards(DraftStore *drafts, Cards cards, Draft *devices);
bool card_has_device(const Card *card);
// The file under /dev that a driver opens, or NULL if the card has none.
const char *card_node(Arena *arena, const Card *card);

#include "capture/host/cards.h"

#include "model/summary.h"

enum { ANY = 0xffff, ACCELERATOR_CLASS = 0x12 };

typedef struct {
    uint16_t vendor, first, last;
    CardRole role;
} ModelRange;

// The IDs are those of the PCI ID Repository, https://pci-ids.ucw.cz.
static const ModelRange MODELS[] = {
    {VENDOR_AMD, 0x4752, 0x4752, ROLE_DISPLAY},   // Rage XL
    {VENDOR_AMD, 0x515e, 0x515e, ROLE_DISPLAY},   // ES1000
    {VENDOR_AMD, 0x7388, 0x738e, ROLE_COMPUTE},   // Instinct MI100
    {VENDOR_AMD, 0x7408, 0x7410, ROLE_COMPUTE},   // Instinct MI200
    {VENDOR_AMD, 0x75a0, 0x75a0, ROLE_COMPUTE},   // Instinct MI350
    {VENDOR_INTEL, 0x0bd0, 0x0bdb, ROLE_COMPUTE}, // Data Center GPU Max
    {0x102b, 0, ANY, ROLE_DISPLAY},               // Matrox
    {0x126f, 0, ANY, ROLE_DISPLAY},               // Silicon Motion
    {0x18ca, 0, ANY, ROLE_DISPLAY},               // XGI
    {0x19e5, 0x1711, 0x1711, ROLE_DISPLAY},       // Huawei iBMC
    {0x1a03, 0, ANY, ROLE_DISPLAY},               // ASPEED
    {0x1013, 0x00b8, 0x00b8, ROLE_VIRTUAL},       // the Cirrus Logic card that QEMU and Xen emulate
    {0x1234, 0, ANY, ROLE_VIRTUAL},               // QEMU's standard VGA
    {0x1414, 0, ANY, ROLE_VIRTUAL},               // Hyper-V and WSL
    {0x15ad, 0, ANY, ROLE_VIRTUAL},               // VMware
    {0x1ab8, 0, ANY, ROLE_VIRTUAL},               // Parallels
    {0x1ae0, 0xa002, 0xa002, ROLE_VIRTUAL},       // Google Compute Engine
    {0x1af4, 0, ANY, ROLE_VIRTUAL},               // virtio
    {0x1b36, 0, ANY, ROLE_VIRTUAL},               // QXL
    {0x1d0f, 0x1111, 0x1111, ROLE_VIRTUAL},       // Amazon EC2
    {0x80ee, 0, ANY, ROLE_VIRTUAL},               // VirtualBox
};

static const ModelRange *range_holding(const Card *card, const ModelRange *ranges, size_t count)
{
    for (const ModelRange *range = ranges; range < ranges + count; range++)
        if (range->vendor == card->vendor_id && range->first <= card->device_id &&
            card->device_id <= range->last)
            return range;
    return NULL;
}

CardRole role_by_model(const Card *card)
{
    if (card->class_code >> 16 == ACCELERATOR_CLASS)
        return card->vendor_id == VENDOR_AMD ? ROLE_COMPUTE : ROLE_ACCELERATOR;
    const ModelRange *range = range_holding(card, MODELS, COUNT_OF(MODELS));
    return range ? range->role : ROLE_GPU;
}

bool predates_vulkan(const Card *card)
{
    static const ModelRange RANGES[] = {
        // Up to Fermi, whose IDs lie among Kepler's: https://github.com/ValveSoftware/Dota-2-Vulkan/issues/96
        {VENDOR_NVIDIA, 0x0001, 0x0f06}, {VENDOR_NVIDIA, 0x1040, 0x1140},
        {VENDOR_NVIDIA, 0x1200, 0x1251}, {VENDOR_INTEL, 0x0042, 0x0126}, // Ironlake, Sandy Bridge
        {VENDOR_INTEL, 0x2562, 0x2e93}, // the chipsets from 845G to the 4 Series
        {VENDOR_INTEL, 0xa001, 0xa012}, // Pineview
    };
    return range_holding(card, RANGES, COUNT_OF(RANGES)) != NULL;
}

bool is_early_gcn(const Card *card)
{
    static const ModelRange RANGES[] = {
        {VENDOR_AMD, 0x1304, 0x131d}, // Kaveri
        {VENDOR_AMD, 0x6600, 0x666f}, // Oland, Bonaire, Hainan
        {VENDOR_AMD, 0x6780, 0x67bf}, // Tahiti, Hawaii
        {VENDOR_AMD, 0x6800, 0x683f}, // Pitcairn, Cape Verde
        {VENDOR_AMD, 0x9830, 0x985f}, // Kabini, Mullins
    };
    return range_holding(card, RANGES, COUNT_OF(RANGES)) != NULL;
}

enum { VENDOR_AMD_PROCESSORS = 0x1022, ANY_PORT = 0 };

// The upstream ports of switches that are part of a card: the slot's link ends there.
// https://github.com/ilya-zlobintsev/amdgpu-sysfs-rs/pull/6, https://github.com/Syllo/nvtop/pull/344
static const struct {
    uint32_t card_vendor, port_vendor, port_device;
} BUILT_IN_SWITCHES[] = {
    {VENDOR_AMD, VENDOR_AMD, ANY_PORT},          // as the amdgpu driver takes it
    {VENDOR_AMD, VENDOR_AMD_PROCESSORS, 0x1470}, // Vega 10
    {VENDOR_AMD, VENDOR_AMD_PROCESSORS, 0x1500}, // Instinct MI300
    {VENDOR_INTEL, VENDOR_INTEL, 0x4fa0},        // Arc A
    {VENDOR_INTEL, VENDOR_INTEL, 0x4fa1},        // Arc A, the smaller chip
    {VENDOR_INTEL, VENDOR_INTEL, 0xe2ff},        // Arc B
};

bool is_built_in_switch(uint32_t card_vendor, uint32_t port_vendor, uint32_t port_device)
{
    for (size_t i = 0; i < COUNT_OF(BUILT_IN_SWITCHES); i++)
        if (BUILT_IN_SWITCHES[i].card_vendor == card_vendor &&
            BUILT_IN_SWITCHES[i].port_vendor == port_vendor &&
            (BUILT_IN_SWITCHES[i].port_device == ANY_PORT || BUILT_IN_SWITCHES[i].port_device == port_device))
            return true;
    return false;
}

PcieLink link_under_load(PcieLink seen, double slot_max_speed)
{
    double best = slot_max_speed < seen.max_speed ? slot_max_speed : seen.max_speed;
    if (seen.speed > 0 && seen.speed < best) {
        seen.idle_speed = seen.speed;
        seen.speed = best;
    }
    return seen;
}

static Draft *draft_speed(DraftStore *drafts, double speed)
{
    return speed > 0 ? yyjson_mut_real(drafts, speed) : yyjson_mut_null(drafts);
}

static Draft *draft_width(DraftStore *drafts, unsigned width)
{
    return width ? yyjson_mut_uint(drafts, width) : yyjson_mut_null(drafts);
}

static void add_pci_facts(DraftStore *drafts, Draft *entry, const Card *card)
{
    yyjson_mut_obj_add_uint(drafts, entry, "vendorID", card->vendor_id);
    yyjson_mut_obj_add_uint(drafts, entry, "deviceID", card->device_id);
    yyjson_mut_obj_add_uint(drafts, entry, "class", card->class_code);
    draft_set(drafts, entry, "numaNode",
              card->has_numa_node ? yyjson_mut_uint(drafts, card->numa_node) : yyjson_mut_null(drafts));
    Draft *link = yyjson_mut_obj_add_obj(drafts, entry, "link");
    draft_set(drafts, link, "speed", draft_speed(drafts, card->link.speed));
    draft_set(drafts, link, "maxSpeed", draft_speed(drafts, card->link.max_speed));
    draft_set(drafts, link, "width", draft_width(drafts, card->link.width));
    draft_set(drafts, link, "maxWidth", draft_width(drafts, card->link.max_width));
    if (card->link.idle_speed > 0)
        yyjson_mut_obj_add_real(drafts, link, "idleSpeed", card->link.idle_speed);
}

static Draft *draft_card(DraftStore *drafts, const Card *card)
{
    static const char *const ROLE_NAMES[] = {
        [ROLE_DISPLAY] = "display",
        [ROLE_COMPUTE] = "compute",
        [ROLE_ACCELERATOR] = "accelerator",
        [ROLE_VIRTUAL] = "virtual",
        [ROLE_VIRTUAL_FUNCTION] = "virtual-function",
        [ROLE_PASSTHROUGH] = "passthrough",
        [ROLE_VGPU_HOST] = "vgpu-host",
        [ROLE_PARTITIONED] = "partitioned",
    };
    Draft *entry = yyjson_mut_obj(drafts);
    draft_set(drafts, entry, "address", draft_text(drafts, card->address));
    if (card->is_on_pci)
        add_pci_facts(drafts, entry, card);
    draft_set(drafts, entry, "kernelDriver", draft_text(drafts, card->kernel_driver));
    if (card->role != ROLE_GPU)
        yyjson_mut_obj_add_str(drafts, entry, "role", ROLE_NAMES[card->role]);
    if (card->is_asleep)
        yyjson_mut_obj_add_true(drafts, entry, "asleep");
    Draft *devices = yyjson_mut_obj_add_arr(drafts, entry, "devices");
    FOR_EACH (index, card->devices)
        yyjson_mut_arr_add_uint(drafts, devices, *index);
    return entry;
}

void draft_cards(DraftStore *drafts, Draft *host, const CardList *cards)
{
    Draft *on_pci = yyjson_mut_arr(drafts), *others = yyjson_mut_arr(drafts);
    FOR_EACH (card, *cards)
        draft_append(card->is_on_pci ? on_pci : others, draft_card(drafts, card));
    bool knows_others = cards->is_exhaustive || yyjson_mut_arr_size(others);
    draft_set(drafts, host, "pciGpus", cards->knows_pci_bus ? on_pci : yyjson_mut_null(drafts));
    draft_set(drafts, host, "otherGpus", knows_others ? others : yyjson_mut_null(drafts));
}

// GPUs on the PCI bus, those that only DRM knows, and those that have nothing but a file in /dev.
#include <errno.h>

#include "base/files.h"
#include "base/strings.h"
#include "capture/host/linux/linux.h"
#include "capture/host/linux/sysfs.h"
#include "model/known_drivers.h"
#include "model/summary.h"
#include "os/os.h"

enum { DISPLAY_CLASS = 0x03, ACCELERATOR_CLASS = 0x12, OTHER_DISPLAY_SUBCLASS = 0x0380 };

#define WSL_NODE "/dev/dxg"

static const char *bound_driver(Arena *arena, const char *folder)
{
    const char *target = link_target(arena, path_in(arena, folder, "driver"));
    return target ? file_name(target) : NULL;
}

void set_card_node(Arena *arena, Card *card, const char *node)
{
    card->node = node;
    card->node_error = os_can_access(in_sysroot(arena, node), OS_READABLE | OS_WRITABLE) ? 0 : errno;
}

static bool is_for_a_guest(const char *driver)
{
    return equals(driver, "pci-stub") || equals(driver, "pciback") || contains_in_any_case(driver, "vfio");
}

// NVIDIA's vGPU manager binds as "nvidia" too, and AMD's as "gim". Neither gives the host a Vulkan device.
static bool is_shared_among_guests(Arena *arena, const Card *card)
{
    return equals(card->kernel_driver, "gim") ||
           (equals(card->kernel_driver, "nvidia") &&
            (folder_has(arena, card->system_path, "virtfn0") ||
             folder_has(arena, card->system_path, "mdev_supported_types") ||
             sysroot_has(arena, "/sys/module/nvidia_vgpu_vfio")));
}

static CardRole role_of_pci_card(Arena *arena, const Card *card)
{
    if (link_target(arena, path_in(arena, card->system_path, "physfn")))
        return ROLE_VIRTUAL_FUNCTION;
    if (card->kernel_driver && is_for_a_guest(card->kernel_driver))
        return ROLE_PASSTHROUGH;
    if (is_shared_among_guests(arena, card))
        return ROLE_VGPU_HOST;
    // Old chips have a second function for their second screen.
    if (!card->kernel_driver && card->class_code >> 8 == OTHER_DISPLAY_SUBCLASS &&
        ends_with(card->address, ".1"))
        return ROLE_DISPLAY;
    return role_by_model(card);
}

// Reads only attributes that the kernel keeps a copy of, so that a sleeping card stays asleep.
static Card read_pci_card(Arena *arena, const char *folder, uint32_t class_code)
{
    double numa_node = attribute_number(arena, folder, "numa_node");
    Card card = {.address = file_name(folder),
                 .is_on_pci = true,
                 .vendor_id = (uint16_t)(int64_t)attribute_number(arena, folder, "vendor"),
                 .device_id = (uint16_t)(int64_t)attribute_number(arena, folder, "device"),
                 .class_code = class_code,
                 .kernel_driver = bound_driver(arena, folder),
                 .has_numa_node = numa_node >= 0,
                 .numa_node = numa_node >= 0 ? (unsigned)numa_node : 0,
                 .system_path = folder};
    card.role = role_of_pci_card(arena, &card);
    Names nodes = entries_starting(arena, path_in(arena, folder, "drm"), "renderD");
    if (equals(card.kernel_driver, "dxgkrnl"))
        set_card_node(arena, &card, WSL_NODE);
    else if (nodes.count && !equals(card.kernel_driver, "nvidia"))
        set_card_node(arena, &card, path_in(arena, "/dev/dri", file_name(nodes.items[0])));
    return card;
}

static void find_pci_cards(Arena *arena, CardList *cards)
{
    const char *bus = in_sysroot(arena, "/sys/bus/pci/devices");
    cards->knows_pci_bus = os_can_access(bus, OS_READABLE);
    Names folders = entries_starting(arena, bus, "");
    FOR_EACH (folder, folders) {
        int64_t class_code = (int64_t)attribute_number(arena, *folder, "class");
        if (class_code / 0x10000 == DISPLAY_CLASS || class_code / 0x10000 == ACCELERATOR_CLASS)
            PUSH(arena, *cards, read_pci_card(arena, *folder, (uint32_t)class_code));
    }
}

static Card *pci_card_holding(CardList *cards, const char *folder)
{
    FOR_EACH (card, *cards)
        if (card->is_on_pci && strstr(folder, card->address))
            return card;
    return NULL;
}

// A render node alone proves no GPU: display controllers and NPUs have one too.
static bool drives_a_gpu(const char *driver)
{
    static const char *const WITHOUT_VULKAN[] = {"etnaviv", "lima", "vc4-drm"};
    return usual_driver(0, driver) || names_contain(NAMES_OF(WITHOUT_VULKAN), driver);
}

static void add_render_node(Arena *arena, CardList *cards, const char *entry)
{
    const char *folder = real_path(arena, path_in(arena, entry, "device"));
    const char *driver = folder ? bound_driver(arena, folder) : NULL;
    if (!driver)
        return;
    const char *node = path_in(arena, "/dev/dri", file_name(entry));
    Card *card = pci_card_holding(cards, folder);
    bool is_virtio = equals(driver, "virtio_gpu");
    if (card && is_virtio) { // it lies below the PCI device, which is bound to the transport
        card->kernel_driver = driver;
        set_card_node(arena, card, node);
    } else if (!card && drives_a_gpu(driver)) {
        set_card_node(
            arena,
            PUSH(arena, *cards,
                 {file_name(folder), .kernel_driver = driver, .role = is_virtio ? ROLE_VIRTUAL : ROLE_GPU}),
            node);
    } else if (!card) {
        cards->is_exhaustive = false;
    }
}

static void add_lone_nodes(Arena *arena, CardList *cards)
{
    static const Card LONE_NODES[] = {
        {WSL_NODE, .kernel_driver = "dxgkrnl", .role = ROLE_VIRTUAL},
        {"/dev/mali0", .kernel_driver = "mali"},
        {"/dev/kgsl-3d0", .kernel_driver = "kgsl"},
        // A Jetson. Older releases of its driver have only the second node.
        {"/dev/nvgpu/igpu0/ctrl", .vendor_id = VENDOR_NVIDIA, .kernel_driver = "nvgpu"},
        {"/dev/nvhost-gpu", .vendor_id = VENDOR_NVIDIA, .kernel_driver = "nvgpu"},
    };
    for (const Card *lone = LONE_NODES; lone < LONE_NODES + COUNT_OF(LONE_NODES); lone++) {
        bool is_new = sysroot_has(arena, lone->address);
        FOR_EACH (card, *cards)
            is_new &= !equals(card->kernel_driver, lone->kernel_driver);
        if (is_new)
            set_card_node(arena, PUSH(arena, *cards, *lone), lone->address);
    }
}

// A GPU in a system on a chip shows only once it has a driver. Docker covers /sys/firmware, but leaves the
// processors' links into it.
static bool is_system_on_chip(Arena *arena)
{
    return sysroot_has(arena, "/sys/firmware/devicetree") ||
           link_target(arena, in_sysroot(arena, "/sys/devices/system/cpu/cpu0/of_node"));
}

// A sandbox may pass these in, and show an empty PCI bus.
static bool has_gpu_nodes(Arena *arena)
{
    return sysroot_has(arena, "/dev/nvidiactl") ||
           entries_starting(arena, in_sysroot(arena, "/dev/dri"), "renderD").count;
}

CardList find_linux_cards(Arena *arena)
{
    CardList cards = {0};
    find_pci_cards(arena, &cards);
    cards.is_exhaustive =
        cards.knows_pci_bus && !is_system_on_chip(arena) && (cards.count || !has_gpu_nodes(arena));
    Names entries = entries_starting(arena, in_sysroot(arena, "/sys/class/drm"), "renderD");
    FOR_EACH (entry, entries)
        add_render_node(arena, &cards, *entry);
    add_lone_nodes(arena, &cards);
    return cards;
}

void inspect_linux_card(Arena *arena, Card *card, bool may_ask_driver)
{
    if (!card->is_on_pci)
        return;
    card->is_asleep =
        starts_with(attribute_text(arena, card->system_path, "power/runtime_status"), "suspend");
    if (!card->is_asleep)
        card->link = read_slot_link(arena, card, may_ask_driver);
    if (!card->devices.count && equals(card->kernel_driver, "nvidia"))
        inspect_nvidia_card(arena, card, may_ask_driver && !card->is_asleep);
}

// The cards in Windows's list of devices.
#include "base/strings.h"
#include "capture/host/windows/evidence.h"

enum { DISPLAY_CONTROLLER = 0x03, ACCELERATOR = 0x12, WIDEST_LINK = 32 };

static const OsDevice *parent_of(SystemDevices devices, const OsDevice *child)
{
    FOR_EACH (device, devices)
        if (child && equals_in_any_case(device->id, child->parent_id))
            return device;
    return NULL;
}

// In GT/s, or 0.
static double speed_of(int64_t generation)
{
    static const double SPEEDS[] = {0, 2.5, 5, 8, 16, 32, 64};
    return generation > 0 && generation < (int64_t)COUNT_OF(SPEEDS) ? SPEEDS[generation] : 0;
}

static unsigned width_of(int64_t lanes)
{
    return lanes > 0 && lanes <= WIDEST_LINK ? (unsigned)lanes : 0;
}

static PcieLink slot_link(SystemDevices bus, const OsDevice *device, uint32_t vendor)
{
    const OsDevice *port = parent_of(bus, parent_of(bus, device));
    const OsDevice *end =
        port && is_built_in_switch(vendor, number_in_id(port->id, "VEN_"), number_in_id(port->id, "DEV_"))
            ? port
            : device;
    const OsDevice *slot = parent_of(bus, end);
    PcieLink seen = {speed_of(end->generation), speed_of(end->max_generation), .width = width_of(end->width),
                     .max_width = width_of(end->max_width)};
    return link_under_load(seen, slot ? speed_of(slot->max_generation) : 0);
}

static const char *pci_address(Arena *arena, const OsDevice *device)
{
    if (device->bus < 0 || device->address < 0)
        return NULL;
    return arena_printf(arena, "%04x:%02x:%02x.%x", (unsigned)(device->bus >> 8),
                        (unsigned)(device->bus & 0xff), (unsigned)(device->address >> 16),
                        (unsigned)(device->address & 0xffff));
}

// Microsoft's basic adapter stands in for a driver that is not installed.
static const char *kernel_driver_of(const OsDevice *device)
{
    return *device->service && !equals_in_any_case(device->service, "BasicDisplay") ? device->service : NULL;
}

static Card pci_card(Arena *arena, SystemDevices bus, const OsDevice *device)
{
    Card card = {pci_address(arena, device),
                 true,
                 number_in_id(device->id, "VEN_"),
                 number_in_id(device->id, "DEV_"),
                 (uint32_t)(device->base_class << 16 | (device->subclass > 0 ? device->subclass << 8 : 0)),
                 kernel_driver_of(device),
                 .has_numa_node = device->numa_node >= 0,
                 .numa_node = (unsigned)device->numa_node,
                 .system_problem = device->problem > 0 ? (unsigned)device->problem : 0};
    card.role = role_by_model(&card);
    card.link = slot_link(bus, device, card.vendor_id);
    return card;
}

CardList find_windows_cards(Arena *arena)
{
    SystemDevices bus, adapters;
    CardList cards = {.knows_pci_bus = list_system_devices(arena, OS_PCI_DEVICES, &bus)};
    cards.is_exhaustive = list_system_devices(arena, OS_DISPLAY_ADAPTERS, &adapters) && cards.knows_pci_bus;
    size_t pci_adapters = 0;
    FOR_EACH (device, bus)
        if ((device->base_class == DISPLAY_CONTROLLER || device->base_class == ACCELERATOR) &&
            pci_address(arena, device))
            PUSH(arena, cards, pci_card(arena, bus, device));
    SORT(cards, compare_names);
    // An adapter that is no card here, such as a Snapdragon's or a remote desktop's, may be a GPU all the
    // same.
    FOR_EACH (adapter, adapters)
        pci_adapters += starts_with_in_any_case(adapter->id, "PCI\\") && pci_address(arena, adapter);
    cards.is_exhaustive &= pci_adapters == adapters.count;
    return cards;
}

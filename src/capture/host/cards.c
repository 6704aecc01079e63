#include "capture/host/cards.h"

#include "base/files.h"
#include "base/strings.h"
#include "capture/host/system.h"
#include "os/os.h"

enum { DISPLAY_CONTROLLER_CLASS = 0x03 };

static Names paths_in(Arena *arena, const char *folder, const char *prefix)
{
    Names names, paths = {0};
    list_folder(arena, folder, &names);
    FOR_EACH (name, names)
        if (starts_with(*name, prefix))
            PUSH(arena, paths, arena_printf(arena, "%s/%s", folder, *name));
    return paths;
}

// -1, as sysfs itself has it, for what is absent or "Unknown".
static double attribute(Arena *arena, const char *folder, const char *name)
{
    const char *text = read_line(arena, arena_printf(arena, "%s/%s", folder, name), "");
    char *end = NULL;
    double number = text ? strtod(text, &end) : 0;
    return end != text && number >= 0 && number <= UINT32_MAX ? number : -1;
}

static Draft *draft_link(Arena *arena, DraftStore *drafts, const char *folder)
{
    enum { WIDEST_LINK = 32 }; // a virtual function gives 0 or 255
    static const char *const FILES[][2] = {{"speed", "current_link_speed"},
                                           {"maxSpeed", "max_link_speed"},
                                           {"width", "current_link_width"},
                                           {"maxWidth", "max_link_width"}};
    Draft *link = yyjson_mut_obj(drafts);
    for (size_t i = 0; i < COUNT_OF(FILES); i++) {
        double value = attribute(arena, folder, FILES[i][1]);
        bool is_width = ends_with(FILES[i][1], "width");
        if (value <= 0 || (is_width && value > WIDEST_LINK))
            yyjson_mut_obj_add_null(drafts, link, FILES[i][0]);
        else
            draft_set(drafts, link, FILES[i][0],
                      is_width ? yyjson_mut_uint(drafts, (uint64_t)value) : yyjson_mut_real(drafts, value));
    }
    return link;
}

const char *card_node(Arena *arena, const Card *card)
{
    if (equals(card->kernel_driver, "nvidia")) {
        const char *information =
            arena_printf(arena, "/proc/driver/nvidia/gpus/%s/information", card->address);
        const char *minor = read_line(arena, system_path(arena, information), "Device Minor:");
        return minor ? arena_printf(arena, "/dev/nvidia%lu", strtoul(minor, NULL, 10)) : NVIDIA_CONTROL_NODE;
    }
    Names nodes = paths_in(arena, arena_printf(arena, "%s/drm", card->folder), "renderD");
    return nodes.count ? arena_printf(arena, "/dev/dri/%s", file_name(nodes.items[0])) : NULL;
}

static Card read_card(Arena *arena, DraftStore *drafts, const char *folder, int64_t class_code)
{
    const char *target = link_target(arena, arena_printf(arena, "%s/driver", folder));
    Card card = {.address = file_name(folder),
                 .vendor_id = (uint16_t)(int64_t)attribute(arena, folder, "vendor"),
                 .device_id = (uint16_t)(int64_t)attribute(arena, folder, "device"),
                 .kernel_driver = target ? file_name(target) : NULL,
                 .folder = folder,
                 .entry = yyjson_mut_obj(drafts)};
    int64_t numa_node = (int64_t)attribute(arena, folder, "numa_node");
    draft_set(drafts, card.entry, "address", draft_text(drafts, card.address));
    yyjson_mut_obj_add_uint(drafts, card.entry, "vendorID", card.vendor_id);
    yyjson_mut_obj_add_uint(drafts, card.entry, "deviceID", card.device_id);
    yyjson_mut_obj_add_int(drafts, card.entry, "class", class_code);
    draft_set(drafts, card.entry, "kernelDriver", draft_text(drafts, card.kernel_driver));
    draft_set(drafts, card.entry, "numaNode",
              numa_node < 0 ? yyjson_mut_null(drafts) : yyjson_mut_int(drafts, numa_node));
    draft_set(drafts, card.entry, "link", draft_link(arena, drafts, folder));
    yyjson_mut_obj_add_arr(drafts, card.entry, "devices");
    return card;
}

Cards find_cards(Arena *arena, DraftStore *drafts, Draft *host)
{
    Cards cards = {0};
    const char *bus = system_path(arena, "/sys/bus/pci/devices");
    Draft *entries =
        os_can_access(bus, OS_READABLE) ? draft_set(drafts, host, "pciGpus", yyjson_mut_arr(drafts)) : NULL;
    Names folders = paths_in(arena, bus, "");
    FOR_EACH (folder, folders) {
        int64_t class_code = (int64_t)attribute(arena, *folder, "class");
        if (class_code >> 16 == DISPLAY_CONTROLLER_CLASS)
            draft_append(entries,
                         ((Card *)PUSH(arena, cards, read_card(arena, drafts, *folder, class_code)))->entry);
    }
    return cards;
}

bool card_has_device(const Card *card)
{
    return yyjson_mut_arr_size(DRAFT_AT(card->entry, "devices"));
}

static Card *card_at(Cards cards, const char *address)
{
    FOR_EACH (card, cards)
        if (equals(card->address, address))
            return card;
    return NULL;
}

// Without an address, a device goes to a card of its model that has none yet.
static Card *free_card_like(Cards cards, Draft *device)
{
    Draft *core = DRAFT_AT(device, "properties", "VkPhysicalDeviceProperties");
    FOR_EACH (card, cards)
        if (!card_has_device(card) && card->vendor_id == DRAFT_UINT(core, "vendorID") &&
            card->device_id == DRAFT_UINT(core, "deviceID"))
            return card;
    return NULL;
}

void match_cards(DraftStore *drafts, Cards cards, Draft *devices)
{
    FOR_EACH (card, cards)
        yyjson_mut_arr_clear(DRAFT_AT(card->entry, "devices"));
    for (int by_address = 1; by_address >= 0; by_address--)
        DRAFT_EACH (device, devices) {
            Card *card = card_at(cards, DRAFT_STRING(device, "summary", "pciAddress"));
            if (!by_address)
                card = card ? NULL : free_card_like(cards, device);
            if (card)
                yyjson_mut_arr_add_uint(drafts, DRAFT_AT(card->entry, "devices"),
                                        DRAFT_UINT(device, "index"));
        }
}

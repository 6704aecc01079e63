// A card's own entry in sysfs often describes a link inside the card, or one that it has slowed to save
// power.
#include "base/files.h"
#include "base/strings.h"
#include "capture/host/linux/linux.h"
#include "capture/host/linux/sysfs.h"

// In /sys/devices, a PCI device's folder lies in its bridge's.
static const char *folder_above(Arena *arena, const char *folder)
{
    size_t length = (size_t)(file_name(folder) - folder);
    return arena_strndup(arena, folder, length ? length - 1 : 0);
}

static const char *end_of_slot_link(Arena *arena, const Card *card, const char *folder)
{
    const char *upstream_port = folder_above(arena, folder_above(arena, folder));
    double vendor = attribute_number(arena, upstream_port, "vendor");
    double device = vendor > 0 ? attribute_number(arena, upstream_port, "device") : 0;
    return device > 0 && is_built_in_switch(card->vendor_id, (uint32_t)vendor, (uint32_t)device)
               ? upstream_port
               : folder;
}

static unsigned read_width(Arena *arena, const char *folder, const char *name)
{
    enum { WIDEST_LINK = 32 }; // a virtual function gives 0 or 255
    double width = attribute_number(arena, folder, name);
    return width > 0 && width <= WIDEST_LINK ? (unsigned)width : 0;
}

static double lower_known(double first, double second)
{
    return second > 0 && second < first ? second : first;
}

// amdgpu narrows an idle link too. It lists its levels, the best last, as "0: 2.5GT/s, x1 81Mhz *", with a
// star on the one in use. A link narrower than that level is held back by something else.
static unsigned width_under_load(Arena *arena, const Card *card, unsigned width)
{
    Names levels = lines_of(arena, path_in(arena, card->system_path, "pp_dpm_pcie"));
    unsigned level_width = 0, width_in_use = 0;
    FOR_EACH (level, levels) {
        const char *lanes = strstr(*level, ", x");
        level_width = lanes ? (unsigned)strtoul(lanes + strlen(", x"), NULL, 10) : 0;
        if (strchr(*level, '*'))
            width_in_use = level_width;
    }
    return width == width_in_use && level_width > width ? level_width : width;
}

PcieLink read_slot_link(Arena *arena, const Card *card, bool may_ask_driver)
{
    const char *folder = real_path(arena, card->system_path);
    if (!folder)
        return (PcieLink){0};
    const char *end = end_of_slot_link(arena, card, folder), *slot = folder_above(arena, end);
    PcieLink link = {attribute_number(arena, end, "current_link_speed"),
                     attribute_number(arena, end, "max_link_speed"),
                     .width = read_width(arena, end, "current_link_width"),
                     .max_width = read_width(arena, end, "max_link_width")};
    if (link.width && link.width < link.max_width && may_ask_driver) {
        double widest = lower_known(link.max_width, read_width(arena, slot, "max_link_width"));
        link.width = (unsigned)lower_known(width_under_load(arena, card, link.width), widest);
    }
    return link_under_load(link, attribute_number(arena, slot, "max_link_speed"));
}

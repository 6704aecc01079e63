#include "capture/host/filters.h"

#include "base/files.h"
#include "base/strings.h"
#include "capture/host/platform.h"

// A star is special only as the first or the last character.
static bool matches_filter(Arena *arena, const char *name, const char *filter)
{
    if (equals(filter, "*") || equals_in_any_case(filter, "~all~"))
        return true;
    bool is_open_before = starts_with(filter, "*"), is_open_after = ends_with(filter, "*");
    size_t length = strlen(filter) - is_open_before - is_open_after, name_length = strlen(name);
    const char *part = arena_strndup(arena, filter + is_open_before, length);
    if (is_open_before && is_open_after)
        return length && contains_in_any_case(name, part);
    if (is_open_after)
        return starts_with_in_any_case(name, part);
    return equals_in_any_case(is_open_before && name_length > length ? name + name_length - length : name,
                              part);
}

static Names filters_in(Arena *arena, const char *variable)
{
    return split(arena, loader_variable(variable), ",");
}

static bool is_named_by(Arena *arena, const char *variable, const char *name)
{
    Names filters = filters_in(arena, variable);
    FOR_EACH (filter, filters)
        if (matches_filter(arena, name, *filter))
            return true;
    return false;
}

const char *filter_against_driver(Arena *arena, const char *manifest)
{
    static const char SELECT[] = "VK_LOADER_DRIVERS_SELECT", DISABLE[] = "VK_LOADER_DRIVERS_DISABLE";
    if (filters_in(arena, SELECT).count)
        return is_named_by(arena, SELECT, file_name(manifest)) ? NULL : SELECT;
    return is_named_by(arena, DISABLE, file_name(manifest)) ? DISABLE : NULL;
}

const char *filter_against_layer(Arena *arena, const char *layer_name)
{
    static const char DISABLE[] = "VK_LOADER_LAYERS_DISABLE";
    bool is_disabled =
        is_named_by(arena, DISABLE, layer_name) || names_contain(filters_in(arena, DISABLE), "~implicit~");
    return is_disabled && !is_named_by(arena, "VK_LOADER_LAYERS_ALLOW", layer_name) &&
                   !is_named_by(arena, "VK_LOADER_LAYERS_ENABLE", layer_name)
               ? DISABLE
               : NULL;
}

// The variable lists numbers and ranges, such as "0x7460:0x747e,29827".
static bool leaves_out(Arena *arena, const char *variable, uint32_t id)
{
    Names ranges = filters_in(arena, variable);
    FOR_EACH (range, ranges) {
        char *end;
        unsigned long first = strtoul(*range, &end, 0),
                      last = *end == ':' ? strtoul(end + 1, NULL, 0) : first;
        if (first <= id && id <= last)
            return false;
    }
    return ranges.count;
}

static const char BY_VENDOR[] = "VK_LOADER_VENDOR_ID_FILTER", BY_DEVICE[] = "VK_LOADER_DEVICE_ID_FILTER",
                  BY_DRIVER[] = "VK_LOADER_DRIVER_ID_FILTER";

const char *filter_against_card(Arena *arena, const Card *card)
{
    // Such a card's devices have IDs that it does not tell.
    if (!card->is_on_pci || card->role == ROLE_VIRTUAL)
        return any_device_filter();
    if (leaves_out(arena, BY_VENDOR, card->vendor_id))
        return BY_VENDOR;
    if (leaves_out(arena, BY_DEVICE, card->device_id))
        return BY_DEVICE;
    return filters_in(arena, BY_DRIVER).count ? BY_DRIVER : NULL;
}

const char *any_device_filter(void)
{
    static const char *const VARIABLES[] = {BY_VENDOR, BY_DEVICE, BY_DRIVER};
    for (size_t i = 0; i < COUNT_OF(VARIABLES); i++)
        if (loader_variable(VARIABLES[i]) && *loader_variable(VARIABLES[i]))
            return VARIABLES[i];
    return NULL;
}

// macOS. Its loader searches as Linux's does. Its cards are not listed, so none is ever called missing.
#include "capture/host/platform.h"

static void describe_system(MAYBE_UNUSED Arena *arena, HostSystem *system)
{
    *system = (HostSystem){.name = "macOS", .family = FAMILY_MACOS};
}

static CardList find_cards(MAYBE_UNUSED Arena *arena)
{
    return (CardList){0};
}

const HostPlatform host_platform = {describe_system, xdg_loader_files, find_cards};

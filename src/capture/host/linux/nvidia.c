// What NVIDIA's own driver tells about a card that has no Vulkan device.
#include "base/files.h"
#include "base/strings.h"
#include "capture/host/linux/linux.h"
#include "capture/host/linux/sysfs.h"
#include "os/os.h"

// libEGL finds NVIDIA's driver through such a file. Without one, release 580 loads, and then refuses to make
// a Vulkan instance.
static bool has_nvidia_egl_vendor_file(Arena *arena)
{
    const char *files = os_variable("__EGL_VENDOR_LIBRARY_FILENAMES");
    if (files)
        return strstr(files, "nvidia");
    const char *chosen = os_variable("__EGL_VENDOR_LIBRARY_DIRS");
    Names folders = split(arena,
                          OR_ELSE(chosen, "/etc/glvnd/egl_vendor.d:/usr/share/glvnd/egl_vendor.d:"
                                          "/run/opengl-driver/share/glvnd/egl_vendor.d"),
                          ":");
    FOR_EACH (folder, folders) {
        Names names;
        list_folder(arena, chosen ? *folder : in_sysroot(arena, *folder), &names);
        FOR_EACH (name, names)
            if (strstr(*name, "nvidia"))
                return true;
    }
    return false;
}

// MIG's instances are listed under the card's minor number. Every card has the folder, with MIG or without.
// https://docs.nvidia.com/datacenter/tesla/mig-user-guide/mig-device-names.html
static bool has_mig_instances(Arena *arena, unsigned long minor)
{
    const char *folder = arena_printf(arena, "/proc/driver/nvidia/capabilities/gpu%lu/mig", minor);
    return entries_starting(arena, in_sysroot(arena, folder), "gi").count;
}

void inspect_nvidia_card(Arena *arena, Card *card, bool may_ask_driver)
{
    const char *gpus = in_sysroot(arena, "/proc/driver/nvidia/gpus");
    const char *information = arena_printf(arena, "%s/%s/information", gpus, card->address);
    const char *minor = may_ask_driver ? line_after(arena, information, "Device Minor:") : NULL;
    unsigned long number = minor ? strtoul(minor, NULL, 10) : 0;
    set_card_node(arena, card, minor ? arena_printf(arena, "/dev/nvidia%lu", number) : "/dev/nvidiactl");
    card->is_node_shared = !minor;
    card->is_withheld = !os_can_access(information, OS_EXISTS) && entries_starting(arena, gpus, "").count;
    card->is_excluded_by_module = minor && ends_with(line_after(arena, information, "GPU Excluded:"), "Yes");
    card->lacks_egl_vendor_file = !has_nvidia_egl_vendor_file(arena);
    card->module_version = attribute_text(arena, in_sysroot(arena, "/sys/module/nvidia"), "version");
    if (minor && card->role == ROLE_GPU && has_mig_instances(arena, number))
        card->role = ROLE_PARTITIONED;
}

// What it printed within that time, or NULL if it is not installed.
static const char *query_nvidia_smi(Arena *arena, double seconds)
{
    const double TICK = 0.05, deadline = os_seconds() + seconds;
    OsChild *child = os_child_start(in_sysroot(arena, "/usr/bin/nvidia-smi"), "-q", "");
    if (!child)
        return NULL;
    while (!os_child_ending(child) && os_seconds() < deadline)
        os_children_wait(&child, 1, TICK);
    os_child_stop(child);
    size_t size = os_child_printed_size(child);
    char *printed = arena_zeroed(arena, size + 1);
    os_child_printed(child, printed, size);
    os_child_release(child);
    return printed;
}

// A card's part starts with a line such as "GPU 00000000:3B:00.0". In it, the line under "MIG Mode" is
// "Current : Enabled", "Disabled" or "N/A".
void find_cards_in_mig_mode(Arena *arena, CardList *cards, double seconds)
{
    Names lines = split(arena, query_nvidia_smi(arena, seconds), "\n");
    const char *heading = "";
    for (size_t i = 1; i < lines.count; i++) {
        if (starts_with(lines.items[i - 1], "GPU "))
            heading = lines.items[i - 1];
        if (!ends_with(lines.items[i - 1], " MIG Mode") || !ends_with(lines.items[i], ": Enabled"))
            continue;
        FOR_EACH (card, *cards)
            if (card->role == ROLE_GPU && !card->devices.count &&
                contains_in_any_case(heading, card->address))
                card->role = ROLE_PARTITIONED;
    }
}

#include "capture/host/system.h"

#include <inttypes.h>
#include <time.h>

#include "base/dates.h"
#include "base/hash.h"
#include "base/strings.h"
#include "os/os.h"

// The variables that a report records, since they change what Vulkan sees.
static const char *const VARIABLES[] = {
    "AMD_VULKAN_ICD",
    "DISABLE_LAYER_AMD_SWITCHABLE_GRAPHICS_1",
    "DISPLAY",
    "DRI_PRIME",
    "LD_LIBRARY_PATH",
    "LD_PRELOAD",
    "MESA_VK_DEVICE_SELECT",
    "MESA_VK_DEVICE_SELECT_FORCE_DEFAULT_DEVICE",
    "MESA_VK_VERSION_OVERRIDE",
    "NODEVICE_SELECT",
    "NVIDIA_DRIVER_CAPABILITIES",
    "NVIDIA_VISIBLE_DEVICES",
    "RADV_DEBUG",
    "RADV_FORCE_FAMILY",
    "RADV_PERFTEST",
    "VK_ADD_DRIVER_FILES",
    "VK_ADD_IMPLICIT_LAYER_PATH",
    "VK_ADD_LAYER_PATH",
    "VK_DRIVER_FILES",
    "VK_ICD_FILENAMES",
    "VK_IMPLICIT_LAYER_PATH",
    "VK_INSTANCE_LAYERS",
    "VK_LAYER_PATH",
    "VK_LOADER_DEVICE_ID_FILTER",
    "VK_LOADER_DEVICE_SELECT",
    "VK_LOADER_DISABLE_SELECT",
    "VK_LOADER_DRIVERS_DISABLE",
    "VK_LOADER_DRIVERS_SELECT",
    "VK_LOADER_DRIVER_ID_FILTER",
    "VK_LOADER_LAYERS_ALLOW",
    "VK_LOADER_LAYERS_DISABLE",
    "VK_LOADER_LAYERS_ENABLE",
    "VK_LOADER_VENDOR_ID_FILTER",
    "WAYLAND_DISPLAY",
    "XDG_CONFIG_DIRS",
    "XDG_CONFIG_HOME",
    "XDG_DATA_DIRS",
    "XDG_DATA_HOME",
    "__EGL_VENDOR_LIBRARY_FILENAMES",
    "__NV_PRIME_RENDER_OFFLOAD",
    "__VK_LAYER_NV_optimus",
};

// What firmware says when nobody filled it in, and what says nothing of the hardware.
static bool is_placeholder(const char *text)
{
    static const char *const PLACEHOLDERS[] = {
        "All Series",
        "Default string",
        "Not Applicable",
        "Not Specified",
        "O.E.M",
        "OEM",
        "Standard PC",
        "Super Server",
        "System manufacturer",
        "System Product Name",
        "To Be Filled",
        "Type1ProductConfigId",
        "Unknown",
        "Virtual Machine",
        "VirtualBox",
        "VMware",
        "KVM",
        "HVM domU",
        "Google Compute Engine",
        "OpenStack",
        "QEMU",
    };
    for (size_t i = 0; text && i < COUNT_OF(PLACEHOLDERS); i++)
        if (starts_with_in_any_case(text, PLACEHOLDERS[i]))
            return true;
    return !text || !*text;
}

static const char *model_name(Arena *arena, const HostSystem *system)
{
    if (is_placeholder(system->product))
        return NULL;
    if (is_placeholder(system->maker) || starts_with_in_any_case(system->product, system->maker))
        return system->product;
    return arena_printf(arena, "%s %s", system->maker, system->product);
}

// Half as long as a machine ID, so that the ID, which systemd asks to keep private, cannot be had from it.
static const char *hashed_identity(Arena *arena, Names identifiers)
{
    const char *text = arena_printf(arena, "capsdump %s", join(arena, identifiers, " "));
    return identifiers.count ? arena_printf(arena, "%016" PRIx64, hash_bytes(text, strlen(text))) : NULL;
}

static Draft *draft_surroundings(DraftStore *drafts, unsigned surroundings)
{
    static const char *const NAMES_BY_BIT[] = {"container", "kubernetes", "flatpak", "snap",
                                               "nix",       "wsl",        "vm"};
    Draft *list = yyjson_mut_arr(drafts);
    for (size_t bit = 0; bit < COUNT_OF(NAMES_BY_BIT); bit++)
        if (surroundings & (1U << bit))
            yyjson_mut_arr_add_str(drafts, list, NAMES_BY_BIT[bit]);
    return list;
}

void draft_host(Arena *arena, DraftStore *drafts, Draft *report, const HostSystem *system)
{
    static const char *const PLATFORMS[] = {
        [OS_LINUX] = "linux", [OS_WINDOWS] = "windows", [OS_MACOS] = "macos"};
    draft_set(drafts, report, "capturedAt", yyjson_mut_str(drafts, time_text(arena, time(NULL))));

    OsIdentity identity;
    os_identify(&identity);
    const char *const texts[][2] = {{"name", identity.host},
                                    {"id", hashed_identity(arena, system->identifiers)},
                                    {"model", model_name(arena, system)},
                                    {"platform", PLATFORMS[os_platform]},
                                    {"os", OR_ELSE(system->name, identity.system)},
                                    {"kernel", identity.kernel},
                                    {"arch", identity.processor}};
    Draft *host = DRAFT_AT(report, "host");
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        draft_set(drafts, host, texts[i][0], draft_text(drafts, texts[i][1]));
    draft_set(drafts, host, "runsIn", draft_surroundings(drafts, system->surroundings));
    Draft *environment = draft_set(drafts, host, "environment", yyjson_mut_obj(drafts));
    for (size_t i = 0; i < COUNT_OF(VARIABLES); i++)
        if (os_variable(VARIABLES[i]))
            draft_set(drafts, environment, VARIABLES[i], draft_text(drafts, os_variable(VARIABLES[i])));
}

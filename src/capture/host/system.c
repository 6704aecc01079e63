#include "capture/host/system.h"

#include <time.h>

#include "base/dates.h"
#include "base/files.h"
#include "base/strings.h"
#include "os/os.h"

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

const char *system_path(Arena *arena, const char *path)
{
    const char *root = os_variable("CAPSDUMP_SYSROOT");
    return arena_printf(arena, "%s%s", root ? root : "", path);
}

const char *read_line(Arena *arena, const char *path, const char *prefix)
{
    enum { LONGEST_FILE = 8192 };
    Names lines = split(arena, read_small_file(arena, path, LONGEST_FILE), "\n");
    FOR_EACH (line, lines)
        if (starts_with(*line, prefix))
            return *line + strlen(prefix);
    return NULL;
}

bool is_in_container(Arena *arena)
{
    return os_can_access(system_path(arena, "/.dockerenv"), OS_EXISTS) ||
           os_can_access(system_path(arena, "/run/.containerenv"), OS_EXISTS) ||
           os_variable("KUBERNETES_SERVICE_HOST") || os_variable("NVIDIA_VISIBLE_DEVICES") ||
           os_variable("APPTAINER_CONTAINER") || os_variable("container");
}

void describe_host(Arena *arena, DraftStore *drafts, Draft *report)
{
    draft_set(drafts, report, "capturedAt", yyjson_mut_str(drafts, time_text(arena, time(NULL))));

    OsIdentity system;
    os_identify(&system);
    Names release = split(arena, read_line(arena, "/etc/os-release", "PRETTY_NAME="), "\"'");
    Draft *host = DRAFT_AT(report, "host");
    draft_set(drafts, host, "name", draft_text(drafts, system.host));
    draft_set(drafts, host, "os", draft_text(drafts, release.count ? release.items[0] : system.system));
    draft_set(drafts, host, "kernel", draft_text(drafts, system.kernel));
    draft_set(drafts, host, "arch", draft_text(drafts, system.processor));
    Draft *environment = draft_set(drafts, host, "environment", yyjson_mut_obj(drafts));
    for (size_t i = 0; i < COUNT_OF(VARIABLES); i++)
        if (os_variable(VARIABLES[i]))
            draft_set(drafts, environment, VARIABLES[i], draft_text(drafts, os_variable(VARIABLES[i])));
}

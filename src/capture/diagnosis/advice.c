#include "capture/diagnosis/advice.h"

#include "base/strings.h"

typedef struct {
    const char *part, *description;
    const char *names[FAMILY_COUNT];
} DistributionPackage;

#define MESA "mesa-vulkan-drivers"
#define NAMED(debian, ubuntu, fedora, arch, suse)                                                            \
    {                                                                                                        \
        [FAMILY_DEBIAN] = (debian), [FAMILY_UBUNTU] = (ubuntu), [FAMILY_FEDORA] = (fedora),                  \
        [FAMILY_ARCH] = (arch), [FAMILY_SUSE] = (suse)                                                       \
    }

static const DistributionPackage PACKAGES[] = {
    {"loader", "the Vulkan loader",
     NAMED("libvulkan1", "libvulkan1", "vulkan-loader", "vulkan-icd-loader", "libvulkan1")},
    {"nvidia", "the graphics libraries of NVIDIA's driver",
     NAMED("nvidia-vulkan-icd", "the libnvidia-gl package of the driver's version",
           "xorg-x11-drv-nvidia-libs", "nvidia-utils", "the nvidia-gl package of the driver's series")},
    {"radeon", "Mesa's RADV driver", NAMED(MESA, MESA, MESA, "vulkan-radeon", "libvulkan_radeon")},
    {"intel", "Mesa's Intel driver", NAMED(MESA, MESA, MESA, "vulkan-intel", "libvulkan_intel")},
    {"nouveau", "Mesa's NVK driver, of Mesa 24.1 or later", NAMED(NULL, NULL, MESA, "vulkan-nouveau", NULL)},
    {"swrast", "Mesa's lavapipe", NAMED(MESA, MESA, MESA, "vulkan-swrast", "libvulkan_lvp")},
    {"broadcom", "Mesa's V3DV driver", NAMED(MESA, MESA, MESA, "vulkan-broadcom", NULL)},
    {"freedreno", "Mesa's Turnip driver", NAMED(MESA, MESA, MESA, "vulkan-freedreno", NULL)},
    {"panfrost", "a build of Mesa that has the PanVK driver",
     NAMED(NULL, NULL, NULL, "vulkan-panfrost", NULL)},
    {"virtio", "a build of Mesa that has the Venus driver", NAMED(NULL, NULL, NULL, "vulkan-virtio", NULL)},
    {"dzn", "a build of Mesa that has the Dozen driver (dzn)", NAMED(NULL, NULL, NULL, "vulkan-dzn", NULL)},
    {"asahi", "a build of Mesa that has the Honeykrisp driver",
     NAMED(NULL, NULL, NULL, "vulkan-asahi", NULL)},
    {"powervr", "a build of Mesa that has the PowerVR driver",
     NAMED(NULL, NULL, NULL, "vulkan-powervr", NULL)},
    {"mali",
     "a libmali with Vulkan from the board's maker, or a kernel with panfrost or panthor and Mesa's PanVK"},
    {"libEGL.so.1", "GLVND's libEGL.so.1",
     NAMED("libegl1", "libegl1", "libglvnd-egl", "libglvnd", "libglvnd")},
    {"libXext.so.6", "libXext.so.6", NAMED("libxext6", "libxext6", "libXext", "libxext", "libXext6")},
    {"libX11.so.6", "libX11.so.6", NAMED("libx11-6", "libx11-6", "libX11", "libx11", "libX11-6")},
};

// A zero matches anything. The first row that matches is the cure.
typedef struct {
    unsigned surroundings;
    SystemFamily family;
    const char *part;
    const char *text;
} PlaceAdvice;

static const char *first_for(const PlaceAdvice *rows, size_t count, const HostSystem *system,
                             const char *part)
{
    for (const PlaceAdvice *row = rows; row < rows + count; row++)
        if ((system->surroundings & row->surroundings) == row->surroundings &&
            (!row->family || row->family == system->family) && (!row->part || equals(row->part, part)))
            return row->text;
    return NULL;
}

// Where drivers do not come from a distribution's packages.
static const PlaceAdvice INSTALLING[] = {
    {.family = FAMILY_WINDOWS,
     .text = "Run the GPU maker's driver installer, which brings the Vulkan loader and driver."},
    {.family = FAMILY_MACOS,
     .text = "Install MoltenVK and the Vulkan loader, or the Vulkan SDK, which has both."},
    // https://github.com/flatpak/flatpak/issues/4810
    {RUNS_IN_FLATPAK, .part = "nvidia",
     "Run `flatpak update` on the host, to get the org.freedesktop.Platform.GL.nvidia runtime of its "
     "driver's version."},
    {RUNS_IN_FLATPAK,
     .text =
         "Run `flatpak update` on the host: a Flatpak's drivers come from the org.freedesktop.Platform.GL "
         "runtimes."},
    {RUNS_IN_SNAP,
     .text = "A snap brings its own drivers. Check with `snap connections` that its opengl and graphics "
             "interfaces are connected."},
    {RUNS_IN_NIX, .part = "loader", "Add vulkan-loader to this program's libraries."},
    // https://github.com/nix-community/nixGL/issues/146
    {RUNS_IN_NIX, .text = "Programs from Nix cannot use this system's drivers. Start it through nixGL."},
    // https://github.com/NVIDIA/nvidia-container-toolkit/issues/191
    {RUNS_IN_CONTAINER, .part = "nvidia",
     "NVIDIA's container runtime mounts the driver and its nvidia_icd.json from the host. Start the "
     "container with that runtime, and check that the host has the driver's graphics libraries."},
    {.family = FAMILY_NIXOS, .part = "loader", "Add vulkan-loader to this program's libraries."},
    {.family = FAMILY_NIXOS,
     .part = "nvidia",
     "Set hardware.graphics.enable, and add \"nvidia\" to services.xserver.videoDrivers."},
    {.family = FAMILY_NIXOS, .text = "Set hardware.graphics.enable = true, and rebuild the system."},
};

static const char *advice_on_package(Arena *arena, const HostSystem *system, const char *part)
{
    const char *name = arena_printf(arena, "the package that holds %s", part);
    for (const DistributionPackage *package = PACKAGES; package < PACKAGES + COUNT_OF(PACKAGES); package++)
        if (equals(package->part, part))
            name = OR_ELSE(package->names[system->family], package->description);
    return arena_printf(arena, "Install %s%s.", name,
                        system->surroundings & RUNS_IN_CONTAINER ? " in the container's image" : "");
}

const char *advice_on_installing(Arena *arena, const HostSystem *system, const char *part)
{
    const char *advice = first_for(INSTALLING, COUNT_OF(INSTALLING), system, part);
    return advice ? advice : advice_on_package(arena, system, part);
}

const char *advice_on_loading(Arena *arena, const HostSystem *system, const Manifest *manifest)
{
    if (manifest->status == DRIVER_DEPENDENCY_MISSING)
        return advice_on_installing(arena, system, manifest->detail);
    if (manifest->status == DRIVER_LIBRARY_MISSING && manifest->known)
        return arena_printf(arena, "%s If the driver is gone for good, remove its manifest.",
                            advice_on_installing(arena, system, manifest->known->short_name));
    // glibc's words for a library that lacks a symbol version
    // (https://github.com/NixOS/nixpkgs/issues/292711).
    if (manifest->status == DRIVER_REFUSED && strstr(manifest->detail, "' not found (required by "))
        return "The library named first is older than the driver needs. Take its folder out of "
               "LD_LIBRARY_PATH, or update whatever brings it.";
    return NULL;
}

const char *advice_on_access(const HostSystem *system)
{
    static const PlaceAdvice ROWS[] = {
        {RUNS_IN_SNAP, .text = "Connect the snap's opengl interface with `snap connect`."},
        {RUNS_IN_KUBERNETES, .text = "Add the number of the node's group to the pod's supplementalGroups."},
        {RUNS_IN_CONTAINER,
         .text = "Start the container with --group-add and the number of the node's group."},
        {.text = "Add this user to the group that owns it, usually render or video, and log in again."},
    };
    return first_for(ROWS, COUNT_OF(ROWS), system, NULL);
}

const char *advice_on_passing_in(const HostSystem *system)
{
    static const PlaceAdvice ROWS[] = {
        {RUNS_IN_FLATPAK, .text = "Give the Flatpak the permission --device=dri."},
        {RUNS_IN_SNAP, .text = "Connect the snap's opengl interface with `snap connect`."},
        {RUNS_IN_KUBERNETES, .text = "If it should be here, request a GPU in the pod's resource limits."},
        {RUNS_IN_CONTAINER, .text = "If it should be here, pass it in with --gpus or --device."},
        {.text = "In a batch job, ask the scheduler for the GPU. In a service, look at PrivateDevices and "
                 "DeviceAllow."},
    };
    return first_for(ROWS, COUNT_OF(ROWS), system, NULL);
}

const char *advice_on_kernel_driver(const HostSystem *system)
{
    static const PlaceAdvice ROWS[] = {
        {.family = FAMILY_WINDOWS,
         .text = "Look at the adapter in Device Manager, and run the GPU maker's driver installer."},
        {RUNS_IN_CONTAINER,
         .text = "On the host, look in the kernel log for why its module did not take it."},
        {.text =
             "The kernel log says what failed. Its module or firmware may be missing, or the kernel older "
             "than the card."},
    };
    return first_for(ROWS, COUNT_OF(ROWS), system, NULL);
}

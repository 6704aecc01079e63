#include "capture/diagnosis/causes.h"

#include <errno.h>

#include "base/strings.h"
#include "model/summary.h"

static bool is_bound_to(const CardFacts *facts, const char *kernel_driver)
{
    return equals(facts->card->kernel_driver, kernel_driver);
}

static bool is_not_for_this_host(const CardFacts *facts)
{
    CardRole role = facts->card->role;
    return role == ROLE_DISPLAY || role == ROLE_ACCELERATOR || role == ROLE_VIRTUAL_FUNCTION ||
           role == ROLE_PASSTHROUGH || (role == ROLE_VIRTUAL && facts->host_has_real_gpu);
}

static bool is_compute_card(const CardFacts *facts)
{
    return facts->card->role == ROLE_COMPUTE;
}

static bool is_vgpu_host(const CardFacts *facts)
{
    return facts->card->role == ROLE_VGPU_HOST;
}

static bool is_withheld(const CardFacts *facts)
{
    return facts->is_withheld;
}

static bool is_partitioned(const CardFacts *facts)
{
    return facts->card->role == ROLE_PARTITIONED;
}

static bool is_virtual_screen(const CardFacts *facts)
{
    return facts->card->role == ROLE_VIRTUAL && !facts->usual_driver;
}

static bool is_virtio_without_driver(const CardFacts *facts)
{
    return facts->card->role == ROLE_VIRTUAL && !is_bound_to(facts, "dxgkrnl") && !facts->driver;
}

static bool is_virtio_without_venus(const CardFacts *facts)
{
    return facts->card->role == ROLE_VIRTUAL && !is_bound_to(facts, "dxgkrnl") && !facts->card->node_error &&
           !facts->excluded_by;
}

static bool is_of_unknown_make(const CardFacts *facts)
{
    return !facts->usual_driver && !usual_driver(facts->card->vendor_id, NULL);
}

static bool is_too_old(const CardFacts *facts)
{
    return predates_vulkan(facts->card);
}

static bool is_turned_off_in_windows(const CardFacts *facts)
{
    enum { DISABLED = 22, NO_DRIVER_INSTALLED = 28 };
    return facts->card->system_problem == DISABLED || facts->card->system_problem == NO_DRIVER_INSTALLED;
}

static bool has_failed_in_windows(const CardFacts *facts)
{
    return facts->card->system_problem;
}

static bool is_unbound(const CardFacts *facts)
{
    return !facts->card->kernel_driver;
}

static bool is_unbound_by_nomodeset(const CardFacts *facts)
{
    return is_unbound(facts) && facts->system->has_nomodeset && facts->card->vendor_id != VENDOR_NVIDIA;
}

static bool needs_amdgpu(const CardFacts *facts)
{
    return is_bound_to(facts, "radeon") && is_early_gcn(facts->card);
}

static bool is_older_than_gcn(const CardFacts *facts)
{
    return is_bound_to(facts, "radeon");
}

static bool has_kernel_driver_without_vulkan(const CardFacts *facts)
{
    return !facts->usual_driver;
}

// NVIDIA's first release with Vulkan was 364 (https://github.com/KhronosGroup/Khronosdotorg/issues/81).
static bool has_module_before_vulkan(const CardFacts *facts)
{
    return facts->card->module_version && compare_naturally(facts->card->module_version, "364") < 0;
}

// From release 1.18 NVIDIA's toolkit mounts the whole driver whatever the capabilities, and then sets
// NVIDIA_VISIBLE_DEVICES to "void". So they count only if the driver is in fact not there.
static bool lacks_graphics_capability(const CardFacts *facts)
{
    const char *capabilities = os_variable("NVIDIA_DRIVER_CAPABILITIES");
    const char *devices = os_variable("NVIDIA_VISIBLE_DEVICES");
    bool is_mounted =
        facts->excluded_by || (facts->driver && facts->driver->status != DRIVER_LIBRARY_MISSING);
    if (!is_bound_to(facts, "nvidia") || is_mounted || (!capabilities && !devices) || equals(devices, "void"))
        return false;
    return !capabilities || (!strstr(capabilities, "graphics") && !strstr(capabilities, "all"));
}

static bool is_denied(const CardFacts *facts)
{
    return facts->card->node_error == EACCES;
}

static bool is_excluded(const CardFacts *facts)
{
    return facts->excluded_by && !facts->failure;
}

static bool is_excluded_by_module(const CardFacts *facts)
{
    return facts->card->is_excluded_by_module;
}

static bool is_jetson_without_driver(const CardFacts *facts)
{
    return is_bound_to(facts, "nvgpu") && !facts->driver;
}

static bool is_wsl_without_dozen(const CardFacts *facts)
{
    return is_bound_to(facts, "dxgkrnl") && !facts->driver;
}

static bool has_no_chosen_driver(const CardFacts *facts)
{
    return !facts->driver && facts->search_override;
}

static bool has_no_driver(const CardFacts *facts)
{
    return !facts->driver;
}

static bool has_two_versions(const CardFacts *facts)
{
    return facts->card->module_version && facts->library_version &&
           !equals(facts->card->module_version, facts->library_version);
}

// Not judged in a Flatpak or a snap, whose libEGL searches other folders than capsdump does.
static bool refuses_without_egl_vendor_file(const CardFacts *facts)
{
    return facts->card->lacks_egl_vendor_file && facts->driver->status == DRIVER_REFUSED &&
           facts->driver->loaded_file && !(facts->system->surroundings & (RUNS_IN_FLATPAK | RUNS_IN_SNAP));
}

// The driver's library is in order, so what it lacks lies elsewhere.
static bool driver_loads(const CardFacts *facts)
{
    return !facts->failure || (facts->driver->status == DRIVER_REFUSED && facts->driver->loaded_file);
}

static bool has_no_node(const CardFacts *facts)
{
    return facts->card->node_error == ENOENT && driver_loads(facts);
}

static bool is_wsl_without_direct3d(const CardFacts *facts)
{
    return is_bound_to(facts, "dxgkrnl") && driver_loads(facts);
}

static bool has_failed_driver(const CardFacts *facts)
{
    return facts->failure;
}

// From Kepler on, NVIDIA's kernel modules bind only to GPUs that its own Vulkan driver supports.
static bool is_surely_supported(const CardFacts *facts)
{
    return facts->has_working_equal || is_bound_to(facts, "nvidia") || is_bound_to(facts, "nvgpu");
}

static bool is_anything_else(MAYBE_UNUSED const CardFacts *facts)
{
    return true;
}

// In the order in which they are tried. docs/problems.md has the same rows.
static const CardCause CAUSES[] = {
    {is_not_for_this_host},
    {is_compute_card, PROBLEM_CARD_NO_VULKAN, "it is a compute card, which has no Vulkan",
     "Use its maker's compute API, such as ROCm or oneAPI."},
    {is_vgpu_host, PROBLEM_CARD_NO_VULKAN, "it is shared out among virtual machines",
     "Run capsdump in a guest.", true},
    {is_withheld, PROBLEM_CARD_NOT_IN_CONTAINER, "this container, sandbox or job was not given it",
     "{pass in}"},
    {is_partitioned, PROBLEM_CARD_IN_MIG_MODE, "it is in MIG mode, which is for compute",
     "To use Vulkan, turn MIG off with `nvidia-smi -i {address} -mig 0`.", true},
    // https://github.com/godotengine/godot/issues/78961
    {is_virtual_screen, PROBLEM_CARD_NO_VULKAN, "it is a virtual display adapter, which has no Vulkan",
     "Pass a GPU through to this virtual machine, or use a software renderer."},
    // https://github.com/virt-manager/virt-manager/issues/362
    {is_virtio_without_driver, PROBLEM_CARD_NO_VULKAN, "it is a virtio GPU, and Venus is not installed",
     "{install} The host must offer Venus too."},
    {is_virtio_without_venus, PROBLEM_CARD_NO_VULKAN, "it is a virtio GPU, and Venus finds nothing behind it",
     "Have the host offer Venus: in QEMU, with the device's venus, blob and hostmem options.", true},
    {is_of_unknown_make, PROBLEM_CARD_NO_VULKAN, "capsdump knows of no Vulkan driver for it",
     "Ask its maker whether there is one."},
    {is_too_old, PROBLEM_CARD_UNSUPPORTED, "it is of a generation that no Vulkan driver supports",
     "Use a newer card, or a software renderer."},
    {is_turned_off_in_windows, PROBLEM_CARD_NO_KERNEL_DRIVER, "it is disabled or has no driver (code {code})",
     "{kernel driver}", true},
    {has_failed_in_windows, PROBLEM_CARD_DRIVER_FAILED, "Windows has stopped it (code {code})",
     "{kernel driver}", true},
    {is_unbound_by_nomodeset, PROBLEM_CARD_NO_KERNEL_DRIVER,
     "no kernel driver is bound to it, and the kernel was started with nomodeset",
     "Take nomodeset off the kernel's command line, and restart.", true},
    {is_unbound, PROBLEM_CARD_NO_KERNEL_DRIVER, "no kernel driver is bound to it", "{kernel driver}", true},
    // https://github.com/vinegarhq/sober/issues/98
    {needs_amdgpu, PROBLEM_CARD_WRONG_KERNEL_DRIVER, "it is bound to radeon, and Vulkan needs amdgpu",
     "Start the kernel with radeon.si_support=0 radeon.cik_support=0 amdgpu.si_support=1 "
     "amdgpu.cik_support=1."},
    // https://github.com/GPUOpen-Drivers/AMDVLK/issues/21
    {is_older_than_gcn, PROBLEM_CARD_UNSUPPORTED, "it is older than GCN, which Vulkan needs",
     "Use a newer card, or a software renderer."},
    {has_kernel_driver_without_vulkan, PROBLEM_CARD_UNSUPPORTED,
     "its kernel driver, {module}, has no Vulkan driver",
     "Bind it to its maker's usual kernel driver, if that supports it."},
    {has_module_before_vulkan, PROBLEM_CARD_UNSUPPORTED,
     "NVIDIA's driver {module version} is older than Vulkan",
     "Install a newer series of the driver, if one supports this card.", true},
    {is_excluded_by_module, PROBLEM_CARD_FILTERED, "NVIDIA's kernel module was told to exclude it",
     "Take it out of the module's NVreg_ExcludedGpus parameter to use it.", true},
    {lacks_graphics_capability, PROBLEM_CARD_NO_GRAPHICS_CAPABILITY,
     "this container lacks NVIDIA's graphics capability",
     "Start the container with NVIDIA_DRIVER_CAPABILITIES=graphics,compute,utility.", true},
    {is_denied, PROBLEM_CARD_NO_ACCESS, "this user cannot open {node}", "{access}", true},
    {is_excluded, PROBLEM_CARD_FILTERED, "{setting} leaves it or its driver out",
     "Change or remove {setting} to use it."},
    // https://github.com/microsoft/WSL/issues/7790
    {is_wsl_without_dozen, PROBLEM_CARD_NO_DRIVER,
     "WSL offers it through Direct3D 12, so Vulkan needs Mesa's Dozen driver",
     "{install} The GPU maker's driver for Linux does not work in WSL."},
    {is_jetson_without_driver, PROBLEM_CARD_NO_DRIVER,
     "it is a Jetson's, and its Vulkan driver is not installed",
     "Install nvidia-l4t-3d-core on the host. A container gets it through --runtime nvidia."},
    {has_no_chosen_driver, PROBLEM_CARD_NO_DRIVER,
     "no Vulkan driver for it is installed, or named by {override}", "{install} Then check {override}."},
    {has_no_driver, PROBLEM_CARD_NO_DRIVER, "no Vulkan driver for it is installed", "{install}"},
    {has_two_versions, PROBLEM_CARD_DRIVER_FAILED,
     "the driver's libraries are version {library version}, and the kernel module {module version}",
     "After an update, restart the machine. Otherwise install one version of both.", true},
    {refuses_without_egl_vendor_file, PROBLEM_CARD_DRIVER_FAILED,
     "its driver {failure}, and libEGL has no vendor file for NVIDIA",
     "Put the driver's 10_nvidia.json in /usr/share/glvnd/egl_vendor.d, or name it in "
     "__EGL_VENDOR_LIBRARY_FILENAMES.",
     true},
    {has_no_node, PROBLEM_CARD_DRIVER_FAILED, "{node} does not exist",
     "Run nvidia-smi as root, which makes NVIDIA's nodes. In a service or a sandbox, pass them in.", true},
    // https://github.com/nix-community/NixOS-WSL/issues/454
    {is_wsl_without_direct3d, PROBLEM_CARD_DRIVER_FAILED,
     "Dozen is installed, but finds no Direct3D 12 adapter",
     "Check that /usr/lib/wsl is mounted, that its lib folder is on the library path, and that Windows has "
     "the GPU maker's driver.",
     true},
    {has_failed_driver, PROBLEM_CARD_DRIVER_FAILED, "its driver {failure}", "{repair}", true},
    {is_surely_supported, PROBLEM_CARD_DRIVER_FAILED,
     "its driver supports it and starts, but does not list it",
     "Look for this card's errors in the system's log. It may need a reset, or have fallen off the bus."},
    {is_anything_else, PROBLEM_CARD_UNSUPPORTED, "its driver starts, but does not list it",
     "The card may be too old for Vulkan, or too new for the driver."},
};

const CardCause *likely_cause(const CardFacts *facts)
{
    const CardCause *cause = CAUSES;
    while (!cause->fits(facts))
        cause++;
    return cause;
}

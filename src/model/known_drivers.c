#include "model/known_drivers.h"

#include "base/files.h"
#include "base/strings.h"
#include "model/summary.h"

#define ID(name) "VK_DRIVER_ID_" #name

// Of those for one card, the usual one comes first.
static const KnownDriver DRIVERS[] = {
    {"nvoglv", ID(NVIDIA_PROPRIETARY), VENDOR_NVIDIA, NULL, "nvidia", .platform = OS_WINDOWS},
    {"amdvlk", ID(AMD_PROPRIETARY), VENDOR_AMD, NULL, "amd", .platform = OS_WINDOWS},
    {"igvk", ID(INTEL_PROPRIETARY_WINDOWS), VENDOR_INTEL, NULL, "intel", .platform = OS_WINDOWS},
    // It needs libEGL even with no display: https://github.com/NVIDIA/nvidia-container-toolkit/issues/1952
    {"libGLX_nvidia.so", ID(NVIDIA_PROPRIETARY), VENDOR_NVIDIA, " nvidia nvgpu ", "nvidia", "libEGL.so.1"},
    {"libEGL_nvidia.so", ID(NVIDIA_PROPRIETARY), VENDOR_NVIDIA, " nvidia nvgpu ", "nvidia"},
    {"libvulkan_nouveau.so", ID(MESA_NVK), VENDOR_NVIDIA, " nouveau ", "nouveau"},
    {"libvulkan_radeon.so", ID(MESA_RADV), VENDOR_AMD, " amdgpu ", "radeon"},
    {"amdvlk", ID(AMD_OPEN_SOURCE), VENDOR_AMD, " amdgpu ", "amdvlk"},
    {"libvulkan_intel.so", ID(INTEL_OPEN_SOURCE_MESA), VENDOR_INTEL, " i915 xe ", "intel"},
    {"libvulkan_intel_hasvk.so", ID(INTEL_OPEN_SOURCE_MESA), VENDOR_INTEL, " i915 ", "intel"},
    {"libvulkan_asahi.so", ID(MESA_HONEYKRISP), 0, " asahi ", "asahi"},
    {"libvulkan_broadcom.so", ID(MESA_V3DV), 0, " v3d ", "broadcom"},
    {"libvulkan_dzn.so", ID(MESA_DOZEN), 0, " dxgkrnl ", "dzn"},
    {"libvulkan_freedreno.so", ID(MESA_TURNIP), 0, " adreno kgsl msm msm_dpu msm_mdp ", "freedreno"},
    {"libvulkan_panfrost.so", ID(MESA_PANVK), 0, " panfrost panthor ", "panfrost"},
    {"libvulkan_powervr_mesa.so", ID(IMAGINATION_OPEN_SOURCE_MESA), 0, " powervr ", "powervr"},
    {"libvulkan_virtio.so", ID(MESA_VENUS), 0, " virtio-pci virtio_gpu ", "virtio"},
    {"libvulkan_gfxstream.so", NULL, 0, " virtio-pci virtio_gpu ", "gfxstream"}, // it has the host's driverID
    {"libmali", ID(ARM_PROPRIETARY), 0, " mali ", "mali"},
    {"libvulkan_lvp.so", ID(MESA_LLVMPIPE), .short_name = "swrast"},
};

const KnownDriver *known_driver(const char *library)
{
    for (const KnownDriver *driver = DRIVERS; driver < DRIVERS + COUNT_OF(DRIVERS); driver++)
        if (driver->platform == os_platform && starts_with(file_name(library), driver->library_prefix))
            return driver;
    return NULL;
}

static bool has_word(const char *words, const char *word)
{
    for (const char *found = words; *word && (found = strstr(found + 1, word));)
        if (found[-1] == ' ' && found[strlen(word)] == ' ')
            return true;
    return false;
}

bool driver_serves(const KnownDriver *driver, uint32_t pci_vendor, const char *kernel_driver)
{
    if (!driver || (driver->pci_vendor && driver->pci_vendor != pci_vendor))
        return false;
    return kernel_driver && driver->kernel_drivers ? has_word(driver->kernel_drivers, kernel_driver)
                                                   : driver->pci_vendor != 0;
}

const KnownDriver *usual_driver(uint32_t pci_vendor, const char *kernel_driver)
{
    for (const KnownDriver *driver = DRIVERS; driver < DRIVERS + COUNT_OF(DRIVERS); driver++)
        if (driver->platform == os_platform && driver_serves(driver, pci_vendor, kernel_driver))
            return driver;
    return NULL;
}

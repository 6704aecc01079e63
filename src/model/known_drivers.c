#include "model/known_drivers.h"

#include "base/files.h"
#include "base/strings.h"
#include "model/summary.h"

#define MESA "mesa-vulkan-drivers"

static const KnownDriver DRIVERS[] = {
    {"libGLX_nvidia.so", "VK_DRIVER_ID_NVIDIA_PROPRIETARY", VENDOR_NVIDIA, "nvidia", "nvidia-vulkan-icd",
     "libEGL.so.1"},
    {"libEGL_nvidia.so", "VK_DRIVER_ID_NVIDIA_PROPRIETARY", VENDOR_NVIDIA, "nvidia", "nvidia-vulkan-icd"},
    {"libvulkan_nouveau.so", "VK_DRIVER_ID_MESA_NVK", VENDOR_NVIDIA, "nouveau", MESA},
    {"libvulkan_radeon.so", "VK_DRIVER_ID_MESA_RADV", VENDOR_AMD, "amdgpu", MESA},
    {"amdvlk", "VK_DRIVER_ID_AMD_OPEN_SOURCE", VENDOR_AMD, "amdgpu", "amdvlk"},
    {"libvulkan_intel.so", "VK_DRIVER_ID_INTEL_OPEN_SOURCE_MESA", VENDOR_INTEL, "i915 xe", MESA},
    {"libvulkan_intel_hasvk.so", "VK_DRIVER_ID_INTEL_OPEN_SOURCE_MESA", VENDOR_INTEL, "i915", MESA},
    {"libvulkan_lvp.so", "VK_DRIVER_ID_MESA_LLVMPIPE"},
    {"libvulkan_asahi.so", "VK_DRIVER_ID_MESA_HONEYKRISP"},
    {"libvulkan_broadcom.so", "VK_DRIVER_ID_MESA_V3DV"},
    {"libvulkan_dzn.so", "VK_DRIVER_ID_MESA_DOZEN"},
    {"libvulkan_freedreno.so", "VK_DRIVER_ID_MESA_TURNIP"},
    {"libvulkan_gfxstream.so"}, // its devices have the host's driverID
    {"libvulkan_panfrost.so", "VK_DRIVER_ID_MESA_PANVK"},
    {"libvulkan_powervr_mesa.so", "VK_DRIVER_ID_IMAGINATION_OPEN_SOURCE_MESA"},
    {"libvulkan_virtio.so", "VK_DRIVER_ID_MESA_VENUS"},
};

const KnownDriver *known_driver(const char *library)
{
    for (size_t i = 0; i < COUNT_OF(DRIVERS); i++)
        if (starts_with(file_name(library), DRIVERS[i].library_prefix))
            return &DRIVERS[i];
    return NULL;
}

bool driver_serves(const KnownDriver *driver, uint32_t pci_vendor, const char *kernel_driver)
{
    return driver && driver->pci_vendor && driver->pci_vendor == pci_vendor &&
           (!kernel_driver || strstr(driver->kernel_drivers, kernel_driver));
}

const KnownDriver *usual_driver(uint32_t pci_vendor, const char *kernel_driver)
{
    for (size_t i = 0; i < COUNT_OF(DRIVERS); i++)
        if (driver_serves(&DRIVERS[i], pci_vendor, kernel_driver))
            return &DRIVERS[i];
    return NULL;
}

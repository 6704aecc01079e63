// Each driver packs its version in its own way. The driver decides, not the vendor: NVK on an
// NVIDIA card counts as Mesa does.
#include <ctype.h>

#include "base/strings.h"
#include "model/summary.h"
#include "registry.h"

// The minor number has 8 bits, which 535.288.01 overflows, even into the major one. So driverInfo is
// better where it agrees.
static const char *nvidia(Arena *arena, DriverVersion version)
{
    uint32_t major = version.packed >> 22, minor = version.packed >> 14 & 0xff,
             patch = version.packed >> 6 & 0xff;
    const char *info = version.driver_info ? version.driver_info : "";
    char *end;
    unsigned long stated_major = strtoul(info, &end, 10);
    if (isdigit((unsigned char)*info) && *end == '.' && stated_major <= major &&
        major - stated_major <= strtoul(end + 1, NULL, 10) >> 8)
        return arena_strndup(arena, info, strspn(info, "0123456789."));
    return patch ? arena_printf(arena, "%u.%02u.%02u", major, minor, patch)
                 : arena_printf(arena, "%u.%02u", major, minor);
}

static const char *intel_windows(Arena *arena, DriverVersion version)
{
    return arena_printf(arena, "%u.%u", version.packed >> 14, version.packed & 0x3fff);
}

static const char *standard(Arena *arena, DriverVersion version)
{
    return arena_printf(arena, "%u.%u.%u", version.packed >> 22, API_MINOR(version.packed),
                        API_PATCH(version.packed));
}

// Older lavapipe always gives 1, and its version in driverInfo alone.
static const char *lavapipe(Arena *arena, DriverVersion version)
{
    if (version.packed != 1 || !starts_with(version.driver_info, "Mesa "))
        return standard(arena, version);
    const char *number = version.driver_info + strlen("Mesa ");
    return arena_strndup(arena, number, strspn(number, "0123456789."));
}

// Decimal digits: 10210 is 1.2.10.
static const char *moltenvk(Arena *arena, DriverVersion version)
{
    return arena_printf(arena, "%u.%u.%u", version.packed / 10000, version.packed / 100 % 100,
                        version.packed % 100);
}

// Decimal digits again: 230000 is 23.0.
static const char *broadcom(Arena *arena, DriverVersion version)
{
    return arena_printf(arena, "%u.%u", version.packed / 10000, version.packed / 100 % 100);
}

// The number is that of a build. driverInfo puts the release before it: 1.17@6210866.
static const char *imagination(Arena *arena, DriverVersion version)
{
    const char *build = arena_printf(arena, "@%u", version.packed);
    return ends_with(version.driver_info, build) ? version.driver_info : standard(arena, version);
}

// Drivers too old to have a driverID are told by their vendor and the shape of the number.
static const char *likely_driver(DriverVersion version)
{
    enum { ABOVE_ANY_MESA_MAJOR = 100 };
    uint32_t major = version.packed >> 22;
    if (version.vendor_id == VENDOR_NVIDIA && major >= ABOVE_ANY_MESA_MAJOR)
        return "VK_DRIVER_ID_NVIDIA_PROPRIETARY";
    if (version.vendor_id == VENDOR_INTEL && major == 0 && version.packed >> 14)
        return "VK_DRIVER_ID_INTEL_PROPRIETARY_WINDOWS";
    return NULL;
}

const char *driver_version_text(Arena *arena, DriverVersion version)
{
    static const struct {
        const char *driver_id;
        const char *(*decode)(Arena *, DriverVersion);
    } SCHEMES[] = {
        {"VK_DRIVER_ID_NVIDIA_PROPRIETARY", nvidia},
        {"VK_DRIVER_ID_INTEL_PROPRIETARY_WINDOWS", intel_windows},
        {"VK_DRIVER_ID_MESA_LLVMPIPE", lavapipe},
        {"VK_DRIVER_ID_MOLTENVK", moltenvk},
        {"VK_DRIVER_ID_BROADCOM_PROPRIETARY", broadcom},
        {"VK_DRIVER_ID_IMAGINATION_PROPRIETARY", imagination},
    };
    const char *driver_id = version.driver_id ? version.driver_id : likely_driver(version);
    for (size_t i = 0; i < COUNT_OF(SCHEMES); i++)
        if (equals(SCHEMES[i].driver_id, driver_id))
            return SCHEMES[i].decode(arena, version);
    return standard(arena, version);
}

// AMD's own drivers give their Vulkan part's version, which many releases share. driverInfo begins with the
// release: "25.3.1 (LLPC)", or "2023.Q3.1 (LLPC)" for AMDVLK.
const char *driver_release(Arena *arena, const char *driver_name, const char *driver_info)
{
    if (!starts_with(driver_name, "AMD ") || !driver_info || !isdigit((unsigned char)*driver_info))
        return NULL;
    return arena_strndup(arena, driver_info, strcspn(driver_info, " "));
}

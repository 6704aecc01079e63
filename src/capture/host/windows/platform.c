#include "base/strings.h"
#include "capture/host/windows/evidence.h"

static void describe_system(Arena *arena, HostSystem *system)
{
    static const char FIRMWARE[] = "HKLM\\HARDWARE\\DESCRIPTION\\System\\BIOS";
    system->family = FAMILY_WINDOWS;
    system->maker = registry_text(arena, FIRMWARE, "SystemManufacturer");
    system->product = registry_text(arena, FIRMWARE, "SystemProductName");
    // The installation's own ID, and the firmware's UUID, which tells clones of one image apart.
    const char *identifiers[] = {
        registry_text(arena, "HKLM\\SOFTWARE\\Microsoft\\Cryptography", "MachineGuid"),
        registry_text(arena, "HKLM\\SYSTEM\\HardwareConfig", "LastConfig")};
    for (size_t i = 0; i < COUNT_OF(identifiers); i++)
        if (identifiers[i])
            PUSH(arena, system->identifiers, identifiers[i]);
}

const HostPlatform host_platform = {describe_system, windows_loader_files, find_windows_cards};

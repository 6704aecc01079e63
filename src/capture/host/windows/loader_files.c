// Where Windows's loader finds its files: in the keys of the display adapters, and then in Khronos's own.
// https://github.com/KhronosGroup/Vulkan-Loader/blob/main/docs/LoaderDriverInterface.md#driver-discovery-on-windows
#include "base/files.h"
#include "base/strings.h"
#include "capture/host/windows/evidence.h"
#include "model/summary.h"

static const struct {
    const char *adapters_value, *khronos_key;
    bool is_per_user_too;
} PLACES[] = {
    [LOADER_DRIVERS] = {"VulkanDriverName", "Drivers"},
    [LOADER_IMPLICIT_LAYERS] = {"VulkanImplicitLayers", "ImplicitLayers", true},
    [LOADER_SETTINGS] = {NULL, "LoaderSettings", true},
    [LOADER_FIXED_SETTINGS] = {NULL, "LoaderSettings", true},
};

// Old installers left these in Khronos's key, so the loader takes one only while its vendor's adapter is
// there. https://github.com/KhronosGroup/Vulkan-Loader/blob/main/loader/loader_windows.c
static const struct {
    const char *name;
    uint32_t vendor;
} VENDORS_MANIFESTS[] = {{"igvk64.json", VENDOR_INTEL},
                         {"nv-vk64.json", VENDOR_NVIDIA},
                         {"amd-vulkan64.json", VENDOR_AMD},
                         {"amdvlk64.json", VENDOR_AMD}};

static bool has_adapter_of(SystemDevices adapters, uint32_t vendor)
{
    FOR_EACH (adapter, adapters)
        if (number_in_id(adapter->id, "VEN_") == vendor)
            return true;
    return false;
}

static bool is_stale_driver(const char *path, SystemDevices adapters, Names found)
{
    FOR_EACH (earlier, found)
        if (equals(file_name(*earlier), file_name(path)))
            return true;
    for (size_t i = 0; i < COUNT_OF(VENDORS_MANIFESTS); i++)
        if (ends_with(path, VENDORS_MANIFESTS[i].name))
            return !has_adapter_of(adapters, VENDORS_MANIFESTS[i].vendor);
    return false;
}

static void add_devices_files(Arena *arena, SystemDevices devices, const char *value_name, Names *files)
{
    FOR_EACH (device, devices) {
        if (device->problem > 0 || !*device->driver_key)
            continue;
        RegistryValues values =
            registry_values(arena, arena_printf(arena, "HKLM\\SYSTEM\\CurrentControlSet\\Control\\Class\\%s",
                                                device->driver_key));
        FOR_EACH (value, values)
            if (value->text && equals_in_any_case(value->name, value_name) &&
                !names_contain(*files, value->text))
                PUSH(arena, *files, value->text);
    }
}

// Each value's name is a path, and any number but 0 turns it off.
static void add_khronos_files(Arena *arena, const char *hive, LoaderFileKind kind, SystemDevices adapters,
                              Names *files)
{
    RegistryValues values = registry_values(
        arena, arena_printf(arena, "%s\\SOFTWARE\\Khronos\\Vulkan\\%s", hive, PLACES[kind].khronos_key));
    FOR_EACH (value, values)
        if (!value->text && !value->number &&
            !(kind == LOADER_DRIVERS && is_stale_driver(value->name, adapters, *files)))
            PUSH(arena, *files, value->name);
}

Names windows_loader_files(Arena *arena, LoaderFileKind kind)
{
    Names files = {0};
    SystemDevices adapters = {0}, components = {0};
    if (PLACES[kind].adapters_value) {
        list_system_devices(arena, OS_DISPLAY_ADAPTERS, &adapters);
        list_system_devices(arena, OS_SOFTWARE_COMPONENTS, &components);
    }
    add_devices_files(arena, adapters, PLACES[kind].adapters_value, &files);
    add_devices_files(arena, components, PLACES[kind].adapters_value, &files);
    bool reads_users = PLACES[kind].is_per_user_too && !os_is_elevated(),
         users_win = !PLACES[kind].adapters_value;
    if (reads_users && users_win)
        add_khronos_files(arena, "HKCU", kind, adapters, &files);
    add_khronos_files(arena, "HKLM", kind, adapters, &files);
    if (reads_users && !users_win)
        add_khronos_files(arena, "HKCU", kind, adapters, &files);
    return files;
}

// The registry, and the list of devices that Device Manager shows.
#include "os/windows/win32.h"

#include <initguid.h>

#include <devguid.h>
#include <devpkey.h>
#include <setupapi.h>
#include <string.h>
#include <wchar.h>

#include <pciprop.h>

void os_each_registry_value(const char *path, void (*visit)(void *context, OsRegistryValue value),
                            void *context)
{
    HKEY key, hive = strncmp(path, "HKCU", 4) == 0 ? HKEY_CURRENT_USER : HKEY_LOCAL_MACHINE;
    if (RegOpenKeyExW(hive, WIDE(path + strlen("HKLM\\")), 0, KEY_QUERY_VALUE, &key) != ERROR_SUCCESS)
        return;
    for (DWORD index = 0;; index++) {
        WideText wide_name, data = {L""};
        DWORD type, size = sizeof data - 2 * sizeof *data.text; // the text need not end in NULs of its own
        LSTATUS status = RegEnumValueW(key, index, wide_name.text, &(DWORD){OS_PATH_SIZE}, NULL, &type,
                                       (BYTE *)data.text, &size);
        if (status == ERROR_MORE_DATA)
            continue;
        if (status != ERROR_SUCCESS)
            break;
        OsPath name, text;
        OsRegistryValue value = {to_utf8(wide_name.text, name.text, sizeof name.text)};
        if (type == REG_DWORD) {
            memcpy(&value.number, data.text, sizeof value.number);
            visit(context, value);
        }
        for (const wchar_t *item = data.text; (type == REG_SZ || type == REG_MULTI_SZ) && *item;
             item += wcslen(item) + 1) {
            value.text = to_utf8(item, text.text, sizeof text.text);
            visit(context, value);
        }
    }
    RegCloseKey(key);
}

// Only a capture needs this library, so other commands start without it.
#define SETUP_API(function) ((TYPE_OF(&(function)))os_function(os_open_library("setupapi.dll"), #function))

typedef struct {
    HDEVINFO list;
    SP_DEVINFO_DATA device;
    TYPE_OF(&SetupDiGetDevicePropertyW) get_property;
    TYPE_OF(&SetupDiGetDeviceRegistryPropertyW) get_setting;
} DeviceCursor;

static int64_t number_property(DeviceCursor *at, const DEVPROPKEY *key)
{
    DWORD number = 0;
    return at->get_property(at->list, &at->device, key, &(DEVPROPTYPE){0}, (BYTE *)&number, sizeof number,
                            NULL, 0)
               ? (int64_t)number
               : -1;
}

static void read_setting(DeviceCursor *at, DWORD setting, char out[OS_NAME_SIZE])
{
    wchar_t wide[OS_NAME_SIZE] = L"";
    at->get_setting(at->list, &at->device, setting, NULL, (BYTE *)wide, sizeof wide - sizeof *wide, NULL);
    to_utf8(wide, out, OS_NAME_SIZE);
}

static OsDevice describe_device(DeviceCursor *at)
{
    OsDevice device = {
        .bus = number_property(at, &DEVPKEY_Device_BusNumber),
        .address = number_property(at, &DEVPKEY_Device_Address),
        .problem = number_property(at, &DEVPKEY_Device_ProblemCode),
        .numa_node = number_property(at, &DEVPKEY_Numa_Proximity_Domain),
        .base_class = number_property(at, &DEVPKEY_PciDevice_BaseClass),
        .subclass = number_property(at, &DEVPKEY_PciDevice_SubClass),
        .generation = number_property(at, &DEVPKEY_PciDevice_CurrentLinkSpeed),
        .max_generation = number_property(at, &DEVPKEY_PciDevice_MaxLinkSpeed),
        .width = number_property(at, &DEVPKEY_PciDevice_CurrentLinkWidth),
        .max_width = number_property(at, &DEVPKEY_PciDevice_MaxLinkWidth),
    };
    wchar_t id[OS_NAME_SIZE] = L"", parent[OS_NAME_SIZE] = L"";
    SETUP_API(SetupDiGetDeviceInstanceIdW)(at->list, &at->device, id, OS_NAME_SIZE, NULL);
    at->get_property(at->list, &at->device, &DEVPKEY_Device_Parent, &(DEVPROPTYPE){0}, (BYTE *)parent,
                     sizeof parent - sizeof *parent, NULL, 0);
    to_utf8(id, device.id, sizeof device.id);
    to_utf8(parent, device.parent_id, sizeof device.parent_id);
    read_setting(at, SPDRP_SERVICE, device.service);
    read_setting(at, SPDRP_DRIVER, device.driver_key);
    return device;
}

bool os_each_device(OsDeviceKind kind, void (*visit)(void *context, const OsDevice *device), void *context)
{
    static const GUID SOFTWARE_COMPONENTS = {
        0x5c4c3332, 0x344d, 0x483c, {0x87, 0x39, 0x25, 0x9e, 0x93, 0x4c, 0x9c, 0xc8}};
    const GUID *class = kind == OS_DISPLAY_ADAPTERS      ? &GUID_DEVCLASS_DISPLAY
                        : kind == OS_SOFTWARE_COMPONENTS ? &SOFTWARE_COMPONENTS
                                                         : NULL;
    if (!os_open_library("setupapi.dll"))
        return checked(false);
    DeviceCursor at = {SETUP_API(SetupDiGetClassDevsW)(class, class ? NULL : L"PCI", NULL,
                                                       DIGCF_PRESENT | (class ? 0 : DIGCF_ALLCLASSES)),
                       {.cbSize = sizeof at.device},
                       SETUP_API(SetupDiGetDevicePropertyW),
                       SETUP_API(SetupDiGetDeviceRegistryPropertyW)};
    if (!checked(at.list != INVALID_HANDLE_VALUE))
        return false;
    for (DWORD index = 0; SETUP_API(SetupDiEnumDeviceInfo)(at.list, index, &at.device); index++) {
        OsDevice device = describe_device(&at);
        visit(context, &device);
    }
    return SETUP_API(SetupDiDestroyDeviceInfoList)(at.list);
}

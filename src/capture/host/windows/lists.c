#include "base/strings.h"
#include "capture/host/windows/evidence.h"

typedef struct {
    Arena *arena;
    SystemDevices devices;
    RegistryValues values;
} ListCopy;

static void copy_device(void *context, const OsDevice *device)
{
    ListCopy *copy = context;
    PUSH(copy->arena, copy->devices, *device);
}

bool list_system_devices(Arena *arena, OsDeviceKind kind, SystemDevices *devices)
{
    ListCopy copy = {arena};
    bool is_listed = os_each_device(kind, copy_device, &copy);
    *devices = copy.devices;
    return is_listed;
}

static void copy_value(void *context, OsRegistryValue value)
{
    ListCopy *copy = context;
    PUSH(copy->arena, copy->values,
         {arena_strdup(copy->arena, value.name), value.text ? arena_strdup(copy->arena, value.text) : NULL,
          value.number});
}

RegistryValues registry_values(Arena *arena, const char *key)
{
    ListCopy copy = {arena};
    os_each_registry_value(key, copy_value, &copy);
    return copy.values;
}

const char *registry_text(Arena *arena, const char *key, const char *name)
{
    RegistryValues values = registry_values(arena, key);
    FOR_EACH (value, values)
        if (equals_in_any_case(value->name, name))
            return value->text;
    return NULL;
}

uint32_t number_in_id(const char *id, const char *label)
{
    const char *found = strstr(id, label);
    return found ? (uint32_t)strtoul(found + strlen(label), NULL, 16) : 0;
}

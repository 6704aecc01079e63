#include "model/gpus.h"

#include "base/strings.h"
#include "model/summary.h"

bool is_translated_device(const DeviceIdentity *device)
{
    return equals(device->driver, "Dozen") || starts_with(device->name, "Microsoft Direct3D12 (");
}

static bool differ(const char *first, const char *second)
{
    return first && second && !equals(first, second);
}

static bool is_software(const DeviceIdentity *device)
{
    return is_software_type(device->type);
}

static bool have_different_drivers(const DeviceIdentity *first, const DeviceIdentity *second)
{
    return differ(first->driver, second->driver) ||
           is_translated_device(first) != is_translated_device(second);
}

// How strongly two devices seem to be one GPU, the best first.
typedef enum { SAME_ADDRESS, SAME_UUID, SAME_MODEL, NOT_THE_SAME } Resemblance;

static Resemblance resemblance(const DeviceIdentity *first, const DeviceIdentity *second)
{
    // A driver lists each GPU once, whatever UUIDs it gives: MoltenVK's are equal for equal cards
    // (https://github.com/ggml-org/llama.cpp/issues/19026).
    if (equals(first->manifest, second->manifest) || differ(first->pci_address, second->pci_address) ||
        is_software(first) != is_software(second))
        return NOT_THE_SAME;
    // Two drivers need not agree on a GPU's UUID. Two copies of one driver do, unless they are releases so
    // far apart that they name it differently too. So there, a UUID parts the partitions of a card.
    bool are_two_drivers = have_different_drivers(first, second);
    bool is_renamed = differ(first->name, second->name), has_other_uuid = differ(first->uuid, second->uuid);
    if (equals(first->pci_address, second->pci_address))
        return are_two_drivers || !has_other_uuid || (is_renamed && differ(first->manifest, second->manifest))
                   ? SAME_ADDRESS
                   : NOT_THE_SAME;
    if (!are_two_drivers && (is_renamed || has_other_uuid))
        return NOT_THE_SAME;
    if (!are_two_drivers && !differ(first->manifest, second->manifest))
        return NOT_THE_SAME;
    if (equals(first->uuid, second->uuid))
        return SAME_UUID;
    bool is_same_model = first->vendor_id == second->vendor_id && first->device_id == second->device_id;
    return first->vendor_id && is_same_model ? SAME_MODEL : NOT_THE_SAME;
}

// `gpu_of` gives each device its GPU, as the position of one of that GPU's devices.
static bool can_merge(const DeviceIdentity *devices, size_t count, const size_t *gpu_of, size_t first,
                      size_t second)
{
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; gpu_of[i] == first && j < count; j++)
            if (gpu_of[j] == second && resemblance(&devices[i], &devices[j]) == NOT_THE_SAME)
                return false;
    return true;
}

static int drawbacks(const DeviceIdentity *device)
{
    return (device->hidden_by ? 2 : 0) + is_translated_device(device);
}

static void merge(const DeviceIdentity *devices, size_t count, size_t *gpu_of, size_t first, size_t second)
{
    int difference = drawbacks(&devices[first]) - drawbacks(&devices[second]);
    size_t preferred = difference < 0 || (difference == 0 && first < second) ? first : second;
    for (size_t i = 0; i < count; i++)
        if (gpu_of[i] == first || gpu_of[i] == second)
            gpu_of[i] = preferred;
}

size_t *preferred_devices(Arena *arena, const DeviceIdentity *devices, size_t count)
{
    size_t *gpu_of = ARENA_ARRAY(arena, size_t, count);
    for (size_t i = 0; i < count; i++)
        gpu_of[i] = i;
    for (Resemblance wanted = SAME_ADDRESS; wanted < NOT_THE_SAME; wanted++)
        for (size_t later = 1; later < count; later++)
            for (size_t earlier = 0; earlier < later; earlier++)
                if (gpu_of[earlier] != gpu_of[later] &&
                    resemblance(&devices[earlier], &devices[later]) == wanted &&
                    can_merge(devices, count, gpu_of, gpu_of[earlier], gpu_of[later]))
                    merge(devices, count, gpu_of, gpu_of[earlier], gpu_of[later]);
    return gpu_of;
}

CardState state_of_deviceless_card(const char *severity, const char *code, bool equal_works)
{
    if (!starts_with(code, "card-") || equals(severity, "note") || equals(code, "card-not-in-container"))
        return CARD_NOT_EXPECTED;
    bool is_broken = equals(severity, "error") || (equal_works && !equals(code, "card-filtered"));
    return is_broken ? CARD_BROKEN : CARD_UNUSED;
}

static DeviceIdentity identity_of(Json *device)
{
    Json *summary = JSON_AT(device, "summary");
    Json *core = JSON_AT(device, "properties", "VkPhysicalDeviceProperties");
    return (DeviceIdentity){JSON_STRING(summary, "name"),    JSON_STRING(summary, "type"),
                            JSON_STRING(summary, "driver"),  JSON_STRING(summary, "pciAddress"),
                            JSON_STRING(summary, "uuid"),    JSON_STRING(device, "driverManifest"),
                            JSON_STRING(device, "hiddenBy"), JSON_UINT(core, "vendorID"),
                            JSON_UINT(core, "deviceID")};
}

static Json *card_of(Json *cards, Json *device)
{
    JSON_EACH (card, cards)
        if (equals(JSON_STRING(card, "address"), JSON_STRING(device, "summary", "pciAddress")))
            return card;
    JSON_EACH (card, cards)
        if (list_holds(JSON_AT(card, "devices"), JSON_AT(device, "index")))
            return card;
    return NULL;
}

static void place_devices(Arena *arena, Json *report, GpuInventory *inventory)
{
    Json *cards = JSON_AT(report, "host", "pciGpus");
    VECTOR(DeviceIdentity) identities = {0};
    JSON_EACH (device, JSON_AT(report, "devices")) {
        const DeviceIdentity *identity = PUSH(arena, identities, identity_of(device));
        PUSH(arena, inventory->devices,
             {device, device, card_of(cards, device), identity->hidden_by, is_software(identity)});
    }
    const size_t *preferred = preferred_devices(arena, identities.items, identities.count);
    for (size_t i = 0; i < identities.count; i++) {
        PlacedDevice *placed = &inventory->devices.items[i], *best = &inventory->devices.items[preferred[i]];
        placed->preferred = best->device;
        placed->card = OR_ELSE(best->card, placed->card);
        if (placed == best && !placed->is_software && !placed->hidden_by)
            PUSH(arena, inventory->working, placed->device);
    }
}

static bool has_working_equal(Json *cards, Json *card)
{
    JSON_EACH (other, cards)
        if (yyjson_arr_size(JSON_AT(other, "devices")) && JSON_UINT(card, "vendorID") &&
            JSON_UINT(other, "vendorID") == JSON_UINT(card, "vendorID") &&
            JSON_UINT(other, "deviceID") == JSON_UINT(card, "deviceID"))
            return true;
    return false;
}

static Json *problem_of(Json *report, Json *card)
{
    JSON_EACH (problem, JSON_AT(report, "problems"))
        if (equals(JSON_STRING(problem, "where"), JSON_STRING(card, "address")))
            return problem;
    return NULL;
}

static void find_missing_cards(Arena *arena, Json *report, Json *cards, GpuInventory *inventory)
{
    JSON_EACH (card, cards) {
        Json *problem = yyjson_arr_size(JSON_AT(card, "devices")) ? NULL : problem_of(report, card);
        CardState state =
            state_of_deviceless_card(JSON_STRING(problem, "severity"), JSON_STRING(problem, "code"),
                                     problem && has_working_equal(cards, card));
        if (state != CARD_NOT_EXPECTED)
            PUSH(arena, inventory->missing_cards, {card, problem, state});
        inventory->broken_count += state == CARD_BROKEN;
    }
}

GpuInventory gpu_inventory(Arena *arena, Json *report)
{
    GpuInventory inventory = {0};
    place_devices(arena, report, &inventory);
    find_missing_cards(arena, report, JSON_AT(report, "host", "pciGpus"), &inventory);
    find_missing_cards(arena, report, JSON_AT(report, "host", "otherGpus"), &inventory);
    return inventory;
}

const PlacedDevice *placed_device(const GpuInventory *inventory, Json *device)
{
    FOR_EACH (placed, inventory->devices)
        if (placed->device == device)
            return placed;
    return NULL;
}

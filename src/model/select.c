// --device: which of a report's devices a selector means.
#include <inttypes.h>

#include "base/strings.h"
#include "model/ranking.h"
#include "model/report.h"

static bool same_ignoring_case(const char *known, const char *given)
{
    return known && equals_in_any_case(known, given);
}

// lspci leaves out the domain, and nvidia-smi gives it eight digits.
static bool is_pci_address(const char *address, const char *given)
{
    size_t length = strlen(given), full = sizeof "0000:00:00.0" - 1, without_domain = sizeof "00:00.0" - 1;
    if (length == without_domain && starts_with(address, "0000:"))
        return same_ignoring_case(address + full - without_domain, given);
    bool is_padded = length > full && strspn(given, "0") >= length - full;
    return same_ignoring_case(address, is_padded ? given + length - full : given);
}

// As lspci -nn and Mesa write it: 10de:2482.
static bool is_model(Draft *device, const char *given)
{
    char *colon, *end;
    uint64_t vendor = strtoull(given, &colon, 16);
    if (colon == given || *colon != ':')
        return false;
    uint64_t model = strtoull(colon + 1, &end, 16);
    Draft *core = DRAFT_AT(device, "properties", "VkPhysicalDeviceProperties");
    return end > colon + 1 && !*end && vendor && DRAFT_UINT(core, "vendorID") == vendor &&
           DRAFT_UINT(core, "deviceID") == model;
}

// As the report has its bytes, with or without vulkaninfo's dash; or as Windows writes the number, high half
// first: 0x00000000_0x0000D3F1.
static bool is_luid(Arena *arena, Draft *device, const char *given)
{
    static const char *const STRUCTS[] = {"VkPhysicalDeviceIDProperties",
                                          "VkPhysicalDeviceVulkan11Properties"};
    enum { DIGITS = 16 };
    const char *digits = join(arena, split(arena, given, "-"), "");
    if (starts_with_in_any_case(given, "0x")) {
        char *end, *bytes = arena_zeroed(arena, DIGITS + 1);
        uint64_t number = strtoull(given, &end, 16);
        if (*end == '_')
            number = number << 32 | strtoull(end + 1, &end, 16);
        for (size_t i = 0; !*end && i < DIGITS; i += 2, number >>= 8)
            snprintf(bytes + i, sizeof "ff", "%02x", (unsigned)(number & 0xff));
        digits = bytes;
    }
    for (size_t i = 0; i < COUNT_OF(STRUCTS); i++) {
        Draft *identity = DRAFT_AT(device, "properties", STRUCTS[i]);
        if (yyjson_mut_is_true(DRAFT_AT(identity, "deviceLUIDValid")) &&
            same_ignoring_case(DRAFT_STRING(identity, "deviceLUID"), digits))
            return true;
    }
    return false;
}

static bool is_described_by(Arena *arena, Draft *device, const char *selector)
{
    for (size_t i = 0; i < COUNT_OF(DEVICE_TYPES); i++)
        if (equals_in_any_case(selector, DEVICE_TYPES[i]))
            return equals(DRAFT_STRING(device, "summary", "type"), DEVICE_TYPES[i]);
    const char *name = DRAFT_STRING(device, "summary", "name");
    const char *uuid =
        starts_with(selector, "GPU-") ? selector + strlen("GPU-") : selector; // as nvidia-smi has it
    return (name && contains_in_any_case(name, selector)) ||
           is_pci_address(DRAFT_STRING(device, "summary", "pciAddress"), selector) ||
           same_ignoring_case(DRAFT_STRING(device, "summary", "uuid"), uuid) || is_model(device, selector) ||
           is_luid(arena, device, selector);
}

static bool has_device(Draft *devices, uint64_t index)
{
    DRAFT_EACH (device, devices)
        if (DRAFT_UINT(device, "index") == index)
            return true;
    return false;
}

// False if the selector is to be matched against each device. `index` may be one that no device has.
static bool selects_by_index(Arena *arena, Draft *report, const char *selector, uint64_t *index)
{
    if (equals_in_any_case(selector, "best")) {
        GpuInventory inventory = gpu_inventory(arena, json_from_draft(arena, report));
        RankedDevices ranked = rank_devices(arena, &inventory);
        *index = UINT64_MAX;
        FOR_EACH (placed, ranked)
            if (*index == UINT64_MAX && !(*placed)->is_software && !why_unusable(arena, *placed))
                *index = JSON_UINT((*placed)->device, "index");
        return true;
    }
    // One digit is always an index; "4090" is one only on a machine that large.
    char *end;
    *index = strtoull(selector, &end, 10);
    size_t digits = (size_t)(end - selector);
    return digits && !*end &&
           (digits == 1 || (digits < 8 && has_device(DRAFT_AT(report, "devices"), *index)));
}

// The device that was meant may be missing because its driver failed.
static const char *first_error(Arena *arena, Draft *problems)
{
    DRAFT_EACH (problem, problems)
        if (equals(DRAFT_STRING(problem, "severity"), "error") && DRAFT_STRING(problem, "message"))
            return arena_printf(arena, ". The report has an error: %s", DRAFT_STRING(problem, "message"));
    return "";
}

bool report_select_devices(Arena *arena, Draft *report, const char *selector, Error *error)
{
    Draft *kept = DRAFT_AT(report, "devices"), *kept_problems = DRAFT_AT(report, "problems");
    uint64_t index;
    bool is_by_index = selects_by_index(arena, report, selector, &index);
    DraftList devices = draft_take_items(arena, kept);
    Names names = {0};
    FOR_EACH (device, devices) {
        if (is_by_index ? DRAFT_UINT(*device, "index") == index : is_described_by(arena, *device, selector))
            draft_append(kept, *device);
        PUSH(arena, names,
             arena_printf(arena, "%" PRIu64 " (%s)", DRAFT_UINT(*device, "index"),
                          OR_ELSE(DRAFT_STRING(*device, "summary", "name"), "?")));
    }
    if (devices.count && !yyjson_mut_arr_size(kept))
        return fail(error, "no device matches --device %s%s; there are: %s%s", selector,
                    equals_in_any_case(selector, "best") ? ", which takes only a GPU that programs can use"
                                                         : "",
                    join(arena, names, ", "), first_error(arena, kept_problems));
    DraftList problems = draft_take_items(arena, kept_problems);
    FOR_EACH (problem, problems)
        if (!DRAFT_AT(*problem, "device") || has_device(kept, DRAFT_UINT(*problem, "device")))
            draft_append(kept_problems, *problem);
    return true;
}

// --device.
#include <inttypes.h>

#include "base/strings.h"
#include "report/report.h"

static bool same_ignoring_case(const char *known, const char *given)
{
    return known && strcasecmp(known, given) == 0;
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

bool device_matches(Draft *device, size_t device_count, const char *selector)
{
    // One digit is always an index; "4090" is one only on a machine that large.
    char *end;
    uint64_t number = strtoull(selector, &end, 10);
    if (end != selector && !*end && (end - selector == 1 || number < device_count))
        return DRAFT_UINT(device, "index") == number;
    const char *name = DRAFT_STRING(device, "summary", "name");
    const char *uuid =
        starts_with(selector, "GPU-") ? selector + strlen("GPU-") : selector; // as nvidia-smi has it
    return (name && strcasestr(name, selector)) ||
           is_pci_address(DRAFT_STRING(device, "summary", "pciAddress"), selector) ||
           same_ignoring_case(DRAFT_STRING(device, "summary", "uuid"), uuid);
}

static bool has_device(Draft *devices, uint64_t index)
{
    DRAFT_EACH (device, devices)
        if (DRAFT_UINT(device, "index") == index)
            return true;
    return false;
}

bool report_select_devices(Arena *arena, Draft *report, const char *selector, Error *error)
{
    Draft *devices = DRAFT_AT(report, "devices");
    size_t count = yyjson_mut_arr_size(devices);
    Names others = {0};
    DRAFT_EACH (device, devices) {
        if (device_matches(device, count, selector))
            continue;
        const char *name = DRAFT_STRING(device, "summary", "name");
        PUSH(arena, others,
             arena_printf(arena, "%" PRIu64 " (%s)", DRAFT_UINT(device, "index"), name ? name : "?"));
        yyjson_mut_arr_iter_remove(&device_at);
    }
    if (count && others.count == count)
        return fail(error, "no device matches --device %s; there are: %s", selector,
                    join(arena, others, ", "));
    DRAFT_EACH (problem, DRAFT_AT(report, "problems"))
        if (DRAFT_AT(problem, "device") && !has_device(devices, DRAFT_UINT(problem, "device")))
            yyjson_mut_arr_iter_remove(&problem_at);
    return true;
}

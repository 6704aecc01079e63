// --device.
#include <inttypes.h>

#include "base/strings.h"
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
    return (name && contains_in_any_case(name, selector)) ||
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
    DraftList devices = draft_take_items(arena, kept);
    Names names = {0};
    FOR_EACH (device, devices) {
        if (device_matches(*device, devices.count, selector))
            draft_append(kept, *device);
        PUSH(arena, names,
             arena_printf(arena, "%" PRIu64 " (%s)", DRAFT_UINT(*device, "index"),
                          OR_ELSE(DRAFT_STRING(*device, "summary", "name"), "?")));
    }
    if (devices.count && !yyjson_mut_arr_size(kept))
        return fail(error, "no device matches --device %s; there are: %s%s", selector,
                    join(arena, names, ", "), first_error(arena, kept_problems));
    DraftList problems = draft_take_items(arena, kept_problems);
    FOR_EACH (problem, problems)
        if (!DRAFT_AT(*problem, "device") || has_device(kept, DRAFT_UINT(*problem, "device")))
            draft_append(kept_problems, *problem);
    return true;
}

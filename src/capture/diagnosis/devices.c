// What is odd about the devices as a whole: one GPU listed twice, or no GPU at all.
#include "capture/diagnosis/advice.h"
#include "capture/diagnosis/judges.h"
#include "capture/host/filters.h"
#include "capture/matching.h"
#include "model/summary.h"

// Windows lists every GPU again through Direct3D, which is no fault.
static void report_duplicates(Evidence *evidence)
{
    VECTOR(DeviceIdentity) devices = {0};
    FOR_EACH (found, evidence->devices)
        PUSH(evidence->arena, devices, identity_of_found(found));
    const size_t *preferred = preferred_devices(evidence->arena, devices.items, devices.count);
    for (size_t i = 0; i < devices.count; i++) {
        const DeviceIdentity *first = &devices.items[preferred[i]], *again = &devices.items[i];
        if (first != again && first->manifest && again->manifest && !is_translated_device(again))
            add_problem(evidence, PROBLEM_DUPLICATE_DEVICE, again->manifest, NULL,
                        "Devices %zu and %zu are one GPU, seen through %s and through %s.", preferred[i], i,
                        first->manifest, again->manifest);
    }
}

static bool has_card_for(const Evidence *evidence, CardRole role)
{
    FOR_EACH (card, evidence->cards)
        if (card->role == role)
            return true;
    return false;
}

static bool is_any_card_withheld(const Evidence *evidence)
{
    FOR_EACH (card, evidence->cards)
        if (is_card_withheld(evidence, card))
            return true;
    return false;
}

typedef struct {
    const char *reason; // continues "Vulkan has no device"
    const char *hint;   // or NULL
    bool is_intended;
} GpuAbsence;

static GpuAbsence explain_absence(const Evidence *evidence, const CardVerdicts *cards)
{
    unsigned surroundings = evidence->system.surroundings;
    const char *card_hint = DRAFT_STRING(cards->first_problem, "hint");
    if (cards->unseen_count)
        return (GpuAbsence){", though this machine has a GPU",
                            "Fix the card's problem, which is listed beside this one."};
    if (has_card_for(evidence, ROLE_GPU))
        return (GpuAbsence){is_any_card_withheld(evidence) ? ", though this machine has a GPU" : "",
                            card_hint};
    if (has_card_for(evidence, ROLE_PARTITIONED) || has_card_for(evidence, ROLE_COMPUTE))
        return (GpuAbsence){", since this machine's GPUs are for compute alone", card_hint, true};
    if (has_card_for(evidence, ROLE_VGPU_HOST) || has_card_for(evidence, ROLE_PASSTHROUGH))
        return (GpuAbsence){", since this machine's GPUs are kept for guests", "Run capsdump in a guest.",
                            true};
    if (has_card_for(evidence, ROLE_VIRTUAL))
        return (GpuAbsence){", and this virtual machine has only a virtual display adapter", card_hint};
    if (surroundings & RUNS_IN_WSL)
        return (GpuAbsence){", and WSL passes no GPU on here, since there is no /dev/dxg",
                            surroundings & RUNS_IN_CONTAINER
                                ? "Pass in /dev/dxg and /usr/lib/wsl."
                                : "Use WSL 2, and install the GPU maker's driver in Windows."};
    if (!evidence->cards.is_exhaustive || has_card_for(evidence, ROLE_VIRTUAL_FUNCTION))
        return (GpuAbsence){""};
    return (GpuAbsence){surroundings & RUNS_IN_VM ? ", and this virtual machine was given no GPU"
                                                  : ", and this machine has no GPU"};
}

// A variable or file that limits what Vulkan sees, or NULL.
static const char *restriction(const Evidence *evidence)
{
    if (any_device_filter())
        return any_device_filter();
    FOR_EACH (manifest, evidence->manifests)
        if ((*manifest)->status == DRIVER_DISABLED)
            return (*manifest)->detail;
    return evidence->settings.picks_devices ? evidence->settings.path : search_override(&evidence->settings);
}

static const char *general_hint(const Evidence *evidence)
{
    Arena *arena = evidence->arena;
    if (restriction(evidence))
        return arena_printf(arena, "%s limits what Vulkan sees. Check it, or remove it.",
                            restriction(evidence));
    if (evidence->devices.count)
        return "Programs will run on the CPU.";
    const char *advice = advice_on_installing(arena, &evidence->system, "swrast");
    return starts_with(advice, "Install ") && os_platform == OS_LINUX
               ? arena_printf(arena, "%s That gives a software renderer.", advice)
               : advice;
}

static void report_lack_of_gpus(Evidence *evidence, const CardVerdicts *cards)
{
    FOR_EACH (found, evidence->devices)
        if (!is_software_type(DRAFT_STRING(found->device, "summary", "type")))
            return;
    GpuAbsence absence = explain_absence(evidence, cards);
    bool has_software = evidence->devices.count;
    Draft *problem =
        add_problem(evidence, has_software ? PROBLEM_SOFTWARE_ONLY : PROBLEM_NO_DEVICE, "devices",
                    absence.hint ? absence.hint : general_hint(evidence), "Vulkan has %s%s.",
                    has_software ? "only a software renderer" : "no device", absence.reason);
    if (absence.is_intended)
        draft_set(evidence->drafts, problem, "severity", yyjson_mut_str(evidence->drafts, "note"));
}

void diagnose_devices(Evidence *evidence, const CardVerdicts *cards)
{
    report_duplicates(evidence);
    if (evidence->has_loader)
        report_lack_of_gpus(evidence, cards);
}

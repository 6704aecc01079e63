// Why a card on the PCI bus has no Vulkan device.
#include <errno.h>

#include "base/strings.h"
#include "capture/host/system.h"
#include "capture/survey.h"
#include "model/summary.h"
#include "os/os.h"

// Not so for a server's management chip, a virtual machine's screen, or a card kept for a guest.
static bool should_have_device(const Card *card)
{
    static const char *const FOR_GUESTS[] = {"vfio-pci", "pci-stub", "pciback"};
    enum { ATI_ES1000 = 0x515e, ATI_RAGE_XL = 0x4752 };
    bool is_management_chip =
        card->vendor_id == VENDOR_AMD && (card->device_id == ATI_ES1000 || card->device_id == ATI_RAGE_XL);
    return usual_driver(card->vendor_id, NULL) && !is_management_chip &&
           !names_contain(NAMES_OF(FOR_GUESTS), card->kernel_driver) &&
           !strstr(card->kernel_driver ? card->kernel_driver : "", "_vfio_");
}

static bool serves(const Manifest *manifest, const Card *card)
{
    return driver_serves(manifest->known, card->vendor_id, card->kernel_driver);
}

bool driver_misses_a_card(const Survey *survey, const Manifest *manifest)
{
    FOR_EACH (card, survey->cards)
        if (!card_has_device(card) && should_have_device(card) && serves(manifest, card))
            return true;
    return false;
}

// Of the drivers installed for a card, one that failed if there is one. NULL if none is installed.
static Manifest *driver_of(const Survey *survey, const Card *card)
{
    Manifest *chosen = NULL;
    FOR_EACH (manifest, survey->manifests) {
        bool is_usable =
            (*manifest)->status != DRIVER_OTHER_ARCHITECTURE && (*manifest)->status != DRIVER_DISABLED;
        if (is_usable && serves(*manifest, card) && (!chosen || describe_failure(survey->arena, *manifest)))
            chosen = *manifest;
    }
    return chosen;
}

static bool lacks_graphics_capability(const Card *card)
{
    const char *capabilities = os_variable("NVIDIA_DRIVER_CAPABILITIES");
    if (!equals(card->kernel_driver, "nvidia") || (!capabilities && !os_variable("NVIDIA_VISIBLE_DEVICES")))
        return false;
    return !capabilities || (!strstr(capabilities, "graphics") && !strstr(capabilities, "all"));
}

// A listed device whose properties were lost cannot be matched with its card.
static bool may_be_a_nameless_device(const Survey *survey, const Card *card)
{
    FOR_EACH (sighting, survey->sightings)
        if (!DRAFT_STRING(sighting->device, "summary", "vendor") &&
            (!sighting->manifest || serves(sighting->manifest, card)))
            return true;
    return false;
}

typedef struct {
    ProblemKind kind;
    const char *reason, *hint;
} Cause;

static Cause cause_without_driver(Arena *arena, const Card *card)
{
    const KnownDriver *usual = usual_driver(card->vendor_id, card->kernel_driver);
    if (!usual)
        return (Cause){
            PROBLEM_CARD_UNSUPPORTED,
            arena_printf(arena, "its kernel driver, %s, has no Vulkan driver", card->kernel_driver)};
    if (driver_filter())
        return (Cause){PROBLEM_CARD_NO_DRIVER,
                       "no Vulkan driver for it is among those that the environment selects",
                       arena_printf(arena, "Install %s, or unset %s.", usual->package, driver_filter())};
    return (Cause){PROBLEM_CARD_NO_DRIVER, "no Vulkan driver for it is installed",
                   arena_printf(arena, "Install %s.", usual->package)};
}

static Cause likely_cause(Survey *survey, const Card *card)
{
    Arena *arena = survey->arena;
    Manifest *driver = driver_of(survey, card);
    const char *failure = driver ? describe_failure(arena, driver) : NULL;
    const char *node = card_node(arena, card);
    int node_error = node && !os_can_access(system_path(arena, node), OS_READABLE | OS_WRITABLE) ? errno : 0;
    bool in_container = is_in_container(arena), driver_works = driver && driver->status == DRIVER_HAS_DEVICES;
    if (!card->kernel_driver)
        return (Cause){PROBLEM_CARD_NO_KERNEL_DRIVER, "no kernel driver is bound to it"};
    // A container's device filter gives EPERM, where a file's own mode gives EACCES. NVIDIA's runtime also
    // hides which node is the card's.
    bool has_own_node = node && !equals(node, NVIDIA_CONTROL_NODE);
    if (node_error == EPERM || (in_container && (node_error == ENOENT || (driver_works && !has_own_node))))
        return (Cause){PROBLEM_CARD_NOT_IN_CONTAINER, "this container was not given it"};
    if (!driver_works && lacks_graphics_capability(card))
        return (Cause){PROBLEM_CARD_NO_GRAPHICS_CAPABILITY,
                       "this container lacks NVIDIA's graphics capability"};
    if (node_error == EACCES)
        return (Cause){PROBLEM_CARD_NO_ACCESS, arena_printf(arena, "this user cannot open %s", node)};
    if (!driver)
        return cause_without_driver(arena, card);
    if (failure) {
        driver->is_blamed_for_card = true;
        return (Cause){PROBLEM_CARD_DRIVER_FAILED, arena_printf(arena, "its driver %s", failure),
                       dependency_hint(driver)};
    }
    if (device_filter())
        return (Cause){PROBLEM_CARD_FILTERED, arena_printf(arena, "%s may hide it", device_filter())};
    // NVIDIA's kernel module binds only to cards that its own Vulkan driver supports.
    if (equals(card->kernel_driver, "nvidia") || node_error)
        return (Cause){PROBLEM_CARD_DRIVER_FAILED, node_error ? arena_printf(arena, "%s does not exist", node)
                                                              : "its driver starts, but does not list it"};
    return (Cause){PROBLEM_CARD_UNSUPPORTED, "its driver starts, but does not list it"};
}

size_t diagnose_cards(Survey *survey)
{
    size_t count = 0;
    FOR_EACH (card, survey->cards) {
        if (card_has_device(card) || !should_have_device(card) || may_be_a_nameless_device(survey, card))
            continue;
        Cause cause = likely_cause(survey, card);
        add_problem(survey, cause.kind, card->address, cause.hint, "Vulkan cannot see the %s GPU at %s: %s.",
                    vendor_name(card->vendor_id), card->address, cause.reason);
        count++;
    }
    return count;
}

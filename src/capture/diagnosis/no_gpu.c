// Why Vulkan has no device on any GPU. That the machine has none is said only when it is known.
#include "capture/diagnosis/advice.h"
#include "capture/diagnosis/judges.h"
#include "capture/host/filters.h"
#include "capture/matching.h"
#include "model/summary.h"

// What is so of the machine.
typedef enum {
    HAS_UNSEEN_CARD = 1 << 0, // that could have a device
    HAS_MIG_CARD = 1 << 1,
    HAS_COMPUTE_CARD = 1 << 2,
    HAS_WITHHELD_CARD = 1 << 3,
    HAS_OTHER_CARD = 1 << 4,
    HAS_CARD_FOR_GUESTS = 1 << 5,
    HAS_VIRTUAL_CARD = 1 << 6,
    MAY_HAVE_MORE_CARDS = 1 << 7,
    IS_WSL = 1 << 8,
    IS_CONTAINER = 1 << 9,
    IS_VM = 1 << 10,
} MachineSign;

typedef struct {
    unsigned signs;            // all of which must hold
    const char *reason, *cure; // with blanks. The reason continues "Vulkan has no device"
    bool is_intended;
} AbsenceCause;

// In the order in which they are tried. docs/problems.md has the same rows.
static const AbsenceCause ABSENCES[] = {
    {HAS_UNSEEN_CARD, ", though this machine has a GPU",
     "Fix the card's problem, which is listed beside this one."},
    {HAS_MIG_CARD, ", since this machine's GPUs are in MIG mode", "Use CUDA, or turn MIG off on a card.",
     true},
    {HAS_COMPUTE_CARD, ", since this machine's GPUs are for compute alone", "Use their maker's compute API.",
     true},
    {HAS_WITHHELD_CARD, ", though this machine has a GPU", "{pass in}"},
    {HAS_OTHER_CARD, "", "{card's cure}"},
    {HAS_CARD_FOR_GUESTS, ", since this machine's GPUs are kept for guests", "Run capsdump in a guest.",
     true},
    {HAS_VIRTUAL_CARD, ", and this virtual machine has only a virtual display adapter", "{card's cure}"},
    {IS_WSL | IS_CONTAINER, ", and this container in WSL has no /dev/dxg",
     "Pass in /dev/dxg and /usr/lib/wsl."},
    {IS_WSL, ", and WSL passes no GPU on here, since there is no /dev/dxg",
     "Use WSL 2, and install the GPU maker's driver in Windows."},
    {MAY_HAVE_MORE_CARDS, "", "{without a GPU}"},
    {IS_VM, ", and this virtual machine was given no GPU", "{without a GPU}"},
    {0, ", and this machine has no GPU", "{without a GPU}"},
};

static unsigned sign_of_card(const Evidence *evidence, const Card *card)
{
    static const unsigned BY_ROLE[] = {[ROLE_GPU] = HAS_OTHER_CARD,
                                       [ROLE_COMPUTE] = HAS_COMPUTE_CARD,
                                       [ROLE_VIRTUAL] = HAS_VIRTUAL_CARD,
                                       [ROLE_VIRTUAL_FUNCTION] = MAY_HAVE_MORE_CARDS,
                                       [ROLE_PASSTHROUGH] = HAS_CARD_FOR_GUESTS,
                                       [ROLE_VGPU_HOST] = HAS_CARD_FOR_GUESTS,
                                       [ROLE_PARTITIONED] = HAS_MIG_CARD};
    unsigned sign = BY_ROLE[card->role];
    bool could_be_passed_in =
        (sign & (HAS_OTHER_CARD | HAS_MIG_CARD)) || equals(card->kernel_driver, "dxgkrnl");
    return could_be_passed_in && is_card_withheld(evidence, card) ? HAS_WITHHELD_CARD : sign;
}

static unsigned signs_of_machine(const Evidence *evidence, const CardVerdicts *cards)
{
    unsigned around = evidence->system.surroundings;
    unsigned signs = (cards->unseen_count ? HAS_UNSEEN_CARD : 0U) |
                     (evidence->cards.is_exhaustive ? 0U : MAY_HAVE_MORE_CARDS) |
                     (around & RUNS_IN_WSL ? IS_WSL : 0U) | (around & RUNS_IN_VM ? IS_VM : 0U) |
                     (around & RUNS_IN_CONTAINER ? IS_CONTAINER : 0U);
    FOR_EACH (card, evidence->cards)
        signs |= sign_of_card(evidence, card);
    return signs;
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

static const char *advice_without_gpu(const Evidence *evidence)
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

void diagnose_lack_of_gpus(Evidence *evidence, const CardVerdicts *cards)
{
    FOR_EACH (found, evidence->devices)
        if (!is_software_type(DRAFT_STRING(found->device, "summary", "type")))
            return;
    unsigned signs = signs_of_machine(evidence, cards);
    const AbsenceCause *cause = ABSENCES;
    while ((cause->signs & signs) != cause->signs)
        cause++;
    const char *advice = advice_without_gpu(evidence),
               *card_cure = DRAFT_STRING(cards->first_problem, "hint");
    const Blank blanks[] = {{"{pass in}", advice_on_passing_in(&evidence->system)},
                            {"{card's cure}", OR_ELSE(card_cure, advice)},
                            {"{without a GPU}", advice},
                            {0}};
    bool has_software = evidence->devices.count;
    Draft *problem =
        add_problem(evidence, has_software ? PROBLEM_SOFTWARE_ONLY : PROBLEM_NO_DEVICE, "devices",
                    fill_blanks(evidence->arena, cause->cure, blanks), "Vulkan has %s%s.",
                    has_software ? "only a software renderer" : "no device", cause->reason);
    if (cause->is_intended)
        draft_set(evidence->drafts, problem, "severity", yyjson_mut_str(evidence->drafts, "note"));
}

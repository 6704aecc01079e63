// A problem for each card that has no device: collects the facts about it, and words the cause that fits.
#include "base/files.h"
#include "capture/diagnosis/advice.h"
#include "capture/diagnosis/causes.h"
#include "capture/diagnosis/judges.h"
#include "capture/host/filters.h"
#include "capture/matching.h"
#include "model/summary.h"

static bool is_usable_for(const Manifest *manifest, const Card *card)
{
    return manifest->status != DRIVER_OTHER_ARCHITECTURE && manifest->status != DRIVER_DISABLED &&
           manifest_serves(manifest, card);
}

// The installed driver that best explains the card: one that has other devices, else one that failed.
static Manifest *driver_of(const Evidence *evidence, const Card *card)
{
    Manifest *chosen = NULL;
    FOR_EACH (manifest, evidence->manifests) {
        if (!is_usable_for(*manifest, card))
            continue;
        if ((*manifest)->status == DRIVER_HAS_DEVICES)
            return *manifest;
        if (!chosen || describe_failure(evidence->arena, *manifest))
            chosen = *manifest;
    }
    return chosen;
}

static const char *what_excludes_driver(const Evidence *evidence, const Card *card)
{
    FOR_EACH (manifest, evidence->manifests)
        if ((*manifest)->status == DRIVER_DISABLED && manifest_serves(*manifest, card))
            return (*manifest)->detail;
    const char *variable = search_override(&evidence->settings);
    Manifests installed = variable ? find_installed_drivers(evidence->arena) : (Manifests){0};
    FOR_EACH (manifest, installed)
        if (is_usable_for(*manifest, card))
            return variable;
    return NULL;
}

static const char *what_excludes(const Evidence *evidence, const Card *card, const Manifest *driver)
{
    if (!driver)
        return what_excludes_driver(evidence, card);
    // Where a worker could escape the file, the devices that it hides are in the report.
    if (evidence->settings.picks_devices && !evidence->settings.can_be_escaped)
        return evidence->settings.path;
    return filter_against_card(evidence->arena, card);
}

// NVIDIA's libraries are links to files such as libGLX_nvidia.so.580.178.04.
static const char *library_version(const Manifest *driver)
{
    const char *suffix =
        driver && driver->loaded_file ? strstr(file_name(driver->loaded_file), ".so.") : NULL;
    const char *version = suffix ? suffix + strlen(".so.") : NULL;
    return version && strchr(version, '.') ? version : NULL;
}

static CardFacts facts_about(const Evidence *evidence, const Card *card)
{
    Manifest *driver = driver_of(evidence, card);
    CardFacts facts = {card,
                       &evidence->system,
                       usual_driver(card->vendor_id, card->kernel_driver),
                       driver,
                       driver ? describe_failure(evidence->arena, driver) : NULL,
                       library_version(driver),
                       what_excludes(evidence, card, driver),
                       search_override(&evidence->settings),
                       is_card_withheld(evidence, card)};
    facts.host_has_real_gpu = has_card_for(evidence, ROLE_GPU) || has_card_for(evidence, ROLE_COMPUTE) ||
                              has_card_for(evidence, ROLE_PARTITIONED);
    FOR_EACH (other, evidence->cards)
        facts.has_working_equal |= card->is_on_pci && other->devices.count &&
                                   other->vendor_id == card->vendor_id && other->device_id == card->device_id;
    FOR_EACH (found, evidence->devices)
        facts.host_has_real_gpu |= !is_software_type(DRAFT_STRING(found->device, "summary", "type"));
    return facts;
}

static const char *advice_on_repair(Arena *arena, const CardFacts *facts)
{
    const char *advice = facts->driver ? advice_on_loading(arena, facts->system, facts->driver) : NULL;
    return OR_ELSE(advice,
                   "The cause is not known. VK_LOADER_DEBUG=error,warn and the system's log may show it.");
}

static const char *describe_card(Arena *arena, const Card *card)
{
    if (!card->is_on_pci && card->role != ROLE_VIRTUAL)
        return arena_printf(arena, "the %s GPU at %s", card->kernel_driver, card->address);
    const char *vendor = vendor_name(card->vendor_id);
    return vendor ? arena_printf(arena, "the %s GPU at %s", vendor, card->address)
                  : arena_printf(arena, "the GPU at %s", card->address);
}

static Draft *add_card_problem(Evidence *evidence, const CardFacts *facts, const CardCause *cause)
{
    Arena *arena = evidence->arena;
    const Card *card = facts->card;
    const KnownDriver *usual = facts->usual_driver;
    const Blank blanks[] = {
        {"{address}", card->address},
        {"{node}", card->node},
        {"{code}", arena_printf(arena, "%u", card->system_problem)},
        {"{module}", card->kernel_driver},
        {"{module version}", card->module_version},
        {"{library version}", facts->library_version},
        {"{failure}", facts->failure},
        {"{setting}", facts->excluded_by},
        {"{override}", facts->search_override},
        {"{install}", usual ? advice_on_installing(arena, facts->system, usual->short_name) : NULL},
        {"{repair}", advice_on_repair(arena, facts)},
        {"{access}", advice_on_access(facts->system)},
        {"{pass in}", advice_on_passing_in(facts->system)},
        {"{kernel driver}", advice_on_kernel_driver(facts->system)},
        {0}};
    return add_problem(evidence, cause->kind, card->address, fill_blanks(arena, cause->cure, blanks),
                       "Vulkan cannot see %s: %s.", describe_card(arena, card),
                       fill_blanks(arena, cause->reason, blanks));
}

// A listed device whose properties were lost cannot be matched with its card.
static bool may_be_a_nameless_device(const Evidence *evidence, const Card *card)
{
    FOR_EACH (found, evidence->devices)
        if (!DRAFT_STRING(found->device, "summary", "vendor") &&
            (!found->manifest || manifest_serves(found->manifest, card)))
            return true;
    return false;
}

static void judge_card(Evidence *evidence, const Card *card, CardVerdicts *verdicts)
{
    CardFacts facts = facts_about(evidence, card);
    const CardCause *cause = likely_cause(&facts);
    if (!cause->reason)
        return;
    Draft *problem = add_card_problem(evidence, &facts, cause);
    CardState state = state_of_deviceless_card(problem_severity(cause->kind), problem_code(cause->kind),
                                               facts.has_working_equal);
    if (state == CARD_BROKEN)
        draft_set(evidence->drafts, problem, "severity", yyjson_mut_str(evidence->drafts, "error"));
    if (cause->explains_driver && facts.driver)
        PUSH(evidence->arena, verdicts->blamed, facts.driver);
    verdicts->first_problem = OR_ELSE(verdicts->first_problem, problem);
    verdicts->unseen_count += state != CARD_NOT_EXPECTED;
}

CardVerdicts diagnose_cards(Evidence *evidence)
{
    CardVerdicts verdicts = {0};
    FOR_EACH (card, evidence->cards)
        if (!card->devices.count && !may_be_a_nameless_device(evidence, card))
            judge_card(evidence, card, &verdicts);
    return verdicts;
}

#include "capture/matching.h"

#include <errno.h>

#include "base/strings.h"
#include "model/summary.h"

static Card *card_at(const CardList *cards, const char *address)
{
    FOR_EACH (card, *cards)
        if (equals(card->address, address))
            return card;
    return NULL;
}

// How well a card fits a device whose address names no card; 0 for not at all. The fewer devices a card has
// the better, so that equal cards get one each before any gets a second driver's.
static int fit(const Card *card, const FoundDevice *found, const DeviceIdentity *identity)
{
    enum { LAST_RESORT = 1, CAN_BE_OPENED = 500, LIKELY = 1000 };
    bool has_its_ids = card->vendor_id == identity->vendor_id && card->device_id == identity->device_id;
    bool is_likely =
        card->is_on_pci && card->role != ROLE_VIRTUAL
            ? has_its_ids && !identity->pci_address && card->kernel_driver && card->role != ROLE_PASSTHROUGH
            : has_driver_id(found, usual_driver(card->vendor_id, card->kernel_driver));
    if (is_likely)
        return LIKELY + (card->node_error ? 0 : CAN_BE_OPENED) - (int)card->devices.count;
    // Behind a virtual bus a device's address need not be its card's, and a board's GPU may have any driver.
    bool is_possible = card->is_on_pci ? has_its_ids : !identity->pci_address;
    return is_possible && !card->devices.count ? LAST_RESORT : 0;
}

// A driver lists a GPU once, so a card cannot have two of its devices that give no address.
static bool has_sibling_on(const Evidence *evidence, const Card *card, const DeviceIdentity *identity)
{
    FOR_EACH (index, card->devices)
        if (card->role != ROLE_VIRTUAL &&
            equals(DRAFT_STRING(evidence->devices.items[*index].device, "summary", "driver"),
                   identity->driver))
            return true;
    return false;
}

static Card *best_card_for(const Evidence *evidence, const FoundDevice *found)
{
    DeviceIdentity identity = identity_of_found(found);
    if (is_software_type(identity.type) || card_at(&evidence->cards, identity.pci_address))
        return NULL;
    Card *best = NULL;
    int best_fit = 0;
    FOR_EACH (card, evidence->cards) {
        int this_fit = has_sibling_on(evidence, card, &identity) ? 0 : fit(card, found, &identity);
        if (this_fit > best_fit) {
            best = card;
            best_fit = this_fit;
        }
    }
    return best;
}

void match_cards(Evidence *evidence)
{
    FOR_EACH (card, evidence->cards)
        card->devices.count = 0;
    for (int by_address = 1; by_address >= 0; by_address--)
        FOR_EACH (found, evidence->devices) {
            Card *card = by_address
                             ? card_at(&evidence->cards, DRAFT_STRING(found->device, "summary", "pciAddress"))
                             : best_card_for(evidence, found);
            if (card)
                PUSH(evidence->arena, card->devices, (size_t)(found - evidence->devices.items));
        }
}

bool manifest_serves(const Manifest *manifest, const Card *card)
{
    return driver_serves(manifest->known, card->vendor_id, card->kernel_driver);
}

static bool has_working_driver(const Evidence *evidence, const Card *card)
{
    FOR_EACH (other, evidence->cards)
        if (other->devices.count && equals(other->kernel_driver, card->kernel_driver))
            return true;
    return false;
}

bool is_card_withheld(const Evidence *evidence, const Card *card)
{
    // A control group's device filter gives EPERM, where a file's own mode gives EACCES.
    if (card->node_error == EPERM)
        return true;
    // The kernel makes every node but NVIDIA's itself, so a /dev without one is not the host's.
    if (card->node_error == ENOENT && !equals(card->kernel_driver, "nvidia"))
        return true;
    bool is_confined = evidence->system.surroundings & (RUNS_IN_CONTAINER | RUNS_IN_FLATPAK | RUNS_IN_SNAP);
    return is_confined && (card->node_error == ENOENT || card->is_withheld ||
                           (card->is_node_shared && has_working_driver(evidence, card)));
}

bool card_lacks_device(const Evidence *evidence, const Card *card)
{
    bool is_wsl_gpu = card->role == ROLE_VIRTUAL && equals(card->kernel_driver, "dxgkrnl");
    bool is_due = is_wsl_gpu ? !has_working_driver(evidence, card) : card->role == ROLE_GPU;
    return is_due && !card->devices.count && !predates_vulkan(card) &&
           usual_driver(card->vendor_id, card->kernel_driver) && !is_card_withheld(evidence, card);
}

bool driver_misses_a_card(const Evidence *evidence, const Manifest *manifest)
{
    FOR_EACH (card, evidence->cards)
        if (manifest_serves(manifest, card) && card_lacks_device(evidence, card))
            return true;
    return false;
}

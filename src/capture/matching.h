// Which devices are on which card, and which drivers should serve a card.
#pragma once

#include "capture/evidence.h"

// Lists under each card the devices that are on it.
void match_cards(Evidence *evidence);
bool manifest_serves(const Manifest *manifest, const Card *card);
// Whether this process should get a device from the card, as far as the system tells, and has none.
bool card_lacks_device(const Evidence *evidence, const Card *card);
bool driver_misses_a_card(const Evidence *evidence, const Manifest *manifest);
// Whether a container, a sandbox or a batch job's device filter keeps the card from this process.
bool is_card_withheld(const Evidence *evidence, const Card *card);

// Linux's entries in the HostPlatform table.
#pragma once

#include "capture/host/platform.h"

void describe_linux(Arena *arena, HostSystem *system);
CardList find_linux_cards(Arena *arena);
void inspect_linux_card(Arena *arena, Card *card, bool may_ask_driver);

// The link between a PCI card and its slot. Reading it wakes a card that sleeps.
PcieLink read_slot_link(Arena *arena, const Card *card, bool may_ask_driver);

// Records the card's file in /dev, and whether this process may open it.
void set_card_node(Arena *arena, Card *card, const char *node);
void inspect_nvidia_card(Arena *arena, Card *card, bool may_ask_driver);
void find_cards_in_mig_mode(Arena *arena, CardList *cards, double seconds);

// The loader's variables that leave out drivers, layers and devices, matched as the loader matches them.
// https://github.com/KhronosGroup/Vulkan-Loader/blob/main/loader/loader_environment.c
#pragma once

#include "capture/host/cards.h"

// Each gives the name of the variable that leaves it out, or NULL.
const char *filter_against_driver(Arena *arena, const char *manifest);
const char *filter_against_layer(Arena *arena, const char *layer_name);
const char *filter_against_card(Arena *arena, const Card *card);

// Any that is set and chooses among devices by their IDs.
const char *any_device_filter(void);

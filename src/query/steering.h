// The environment variables that make a Vulkan program see one device: alone where they can, else first.
#pragma once

#include "model/gpus.h"

typedef struct {
    const char *name, *value;
} SteeringVariable;

typedef struct {
    VECTOR(SteeringVariable) variables;
    const char *caveat; // why a program may still take another device; else NULL
} Steering;

// `is_narrowed`: the machine may have devices that the report no longer holds.
Steering steer_to(Arena *arena, Json *report, const GpuInventory *inventory, const PlacedDevice *picked,
                  bool is_narrowed);

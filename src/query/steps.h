// A name is a list of steps, each a key or an index: queueFamilies[1].queueCount has three.
#pragma once

#include "base/strings.h"
#include "registry.h"

static inline bool is_index(const char *step)
{
    return !step[strspn(step, "0123456789")];
}

static inline Names steps_from(Names steps, size_t first)
{
    return (Names){steps.items + first, steps.count - first, 0};
}

// The word in its own letter case, or NULL.
const char *find_in_any_case(Names words, const char *name);
// With the registry's names in their canonical form.
Names steps_of(Arena *arena, const char *name);
// By its name in any case. VkPhysicalDeviceLimits and the like also go by the name of their type.
const MemberInfo *member_at_step(const StructInfo *structure, const char *step);

// Where several things share a name, it means the one whose origin comes first.
typedef enum { ORIGIN_CORE, ORIGIN_KHR, ORIGIN_EXT, ORIGIN_VENDOR } Origin;

Origin origin_of(const Provider *providers);

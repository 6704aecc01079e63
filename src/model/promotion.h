// Which members are one capability. When Vulkan takes a struct into a core version, it repeats the
// members in VkPhysicalDeviceVulkanXYFeatures or …Properties: the aggregate. An equal name proves nothing:
// the members of VkPhysicalDeviceBufferDeviceAddressFeaturesEXT are other features than those of 1.2.
#pragma once

#include "registry.h"

// A member of a struct. Both are NULL for none.
typedef struct {
    const StructInfo *structure;
    const MemberInfo *member;
} Field;

// None if the registry of this build lacks it.
Field field_named(const char *structure, const char *member);

bool is_aggregate(const StructInfo *structure);
// The aggregate that repeats this single struct, or NULL.
const StructInfo *aggregate_of(const StructInfo *single);
// The same capability in the aggregate if `field` is in a single struct, and the other way round.
Field promotion_twin(Field field);

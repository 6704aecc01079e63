// Spells a block of capabilities as the Vulkan Profiles schema does, and sorts its values by who can judge
// them.
#pragma once

#include "model/capabilities.h"

typedef enum {
    VALUES_PORTABLE,  // Khronos's library and capsdump agree on which way is better
    VALUES_CORRECTED, // limits whose direction capsdump corrects
    VALUES_ALL,       // also those that ask nothing, or in which a better device may differ
} BlockValues;

// The sections that have any such values.
Draft *profile_block(DraftStore *drafts, Capabilities capabilities, BlockValues wanted);

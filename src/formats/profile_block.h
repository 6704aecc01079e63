// Spells a block of capabilities as the Vulkan Profiles schema does, and sorts its values by who can judge
// them.
#pragma once

#include "base/json.h"

typedef enum {
    SHARE_PORTABLE = 1 << 0,  // Khronos's library and capsdump agree on which way is better
    SHARE_CAPACITY = 1 << 1,  // a max… limit that vk.xml has backwards
    SHARE_CORRECTED = 1 << 2, // any other limit whose direction capsdump corrects
    SHARE_FACT = 1 << 3,      // it asks nothing, or a better device may differ in it
    SHARE_ALL = (1 << 4) - 1,
} BlockShare;

// One section of a block, with the values of the given BlockShare bits. NULL if there are none.
Draft *profile_section(DraftStore *drafts, const char *name, Json *section, unsigned shares);

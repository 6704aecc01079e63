// Spells a block of capabilities as the Vulkan Profiles schema does, and sorts its values by who can judge
// them. The drafts share their strings with the block.
#pragma once

#include "model/capabilities.h"

// Neither has the values that ask nothing, or in which a better device may differ.
typedef struct {
    Draft *portable;  // Khronos's library and capsdump agree on which way is better
    Draft *corrected; // limits whose direction capsdump corrects, and what Khronos's tools would refuse
} Demands;

// Two blocks, each with the sections that have any such values.
Demands demanding_blocks(DraftStore *drafts, Capabilities capabilities);
// Every value of a section of structs, or of a list of those. NULL if it has none.
Draft *whole_section(DraftStore *drafts, Json *section);

// Many changes in few words: what a person reads first in a diff.
#pragma once

#include "query/diff.h"

// "device" or "version" for what the two summaries show, "extension" for one that came or went, "format",
// "feature", or else "detail".
const char *change_topic(const Change *change);

// Each of these two is {"lost": [name…], "gained": [name…]}.
Draft *draft_headline_changes(DraftStore *drafts, const DeviceView *before, const DeviceView *after);
Draft *draft_extension_changes(DraftStore *drafts, Differences found);
// [{"effect", "formats", "flags", "members"}]: each of the formats lost or gained each of the flags, in each
// of the members. The largest groups come first.
Draft *draft_format_changes(Arena *arena, DraftStore *drafts, Differences found);

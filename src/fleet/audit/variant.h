// A variant is a device without its identity and what varies, so equal cards on equal drivers share one,
// and whatever is worked out for it holds for them all. It is {"source", "instance", "device"}.
#pragma once

#include "fleet/reading/node.h"
#include "model/view.h"

// `parts` remembers what has been stripped before.
const Node *variant_of(Pool *pool, Memo *parts, const Node *report, const Node *device);
bool variant_is_software(Pool *pool, Memo *parts, const Node *variant);
// Whether a dotted path leads to something that variants leave out.
bool variant_omits_path(Arena *arena, const char *path);
DeviceView *variant_view(Arena *arena, const Node *variant);

// An array of what draft_change writes. `with_instance` also compares the instances.
const Node *variant_changes(Pool *pool, const Node *before, const Node *after, bool with_instance);

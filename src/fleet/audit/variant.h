// A variant is a device without its identity and what varies, so equal cards on equal drivers share one,
// and whatever is worked out for it holds for them all. It is {"source", "instance", "device"}.
#pragma once

#include "fleet/reading/node.h"
#include "model/view.h"

// `parts` remembers what has been stripped before.
const Node *variant_of(Pool *pool, Memo *parts, const Node *report, const Node *device);
// With null for the large sections that the READS bits leave out, so that it is quick to make a view of.
const Node *device_cut_to(Pool *pool, const Node *device, unsigned reads);
const Node *variant_cut_to(Pool *pool, const Node *variant, unsigned reads);
DeviceView *variant_view(Arena *arena, const Node *variant);

// An array of what draft_change writes. `with_instance` also compares the instances.
const Node *variant_changes(Pool *pool, const Node *before, const Node *after, bool with_instance);

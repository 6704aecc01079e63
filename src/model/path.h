// The way down to a value, kept on the stack during a walk and spelled out only when it is needed.
#pragma once

#include "base/arena.h"

typedef struct Path {
    const struct Path *parent; // NULL at the top
    const char *key;           // NULL for an item of a list
    size_t index;
    const char *label; // stands for the index, in a list whose order means nothing
} Path;

#define PATH_KEY(parent_path, name) (&(Path){.parent = (parent_path), .key = (name)})
#define PATH_ITEM(parent_path, number) (&(Path){.parent = (parent_path), .index = (number)})

// Such as queueFamilies[0].VkQueueFamilyProperties.queueCount.
const char *path_text(Arena *arena, const Path *path);

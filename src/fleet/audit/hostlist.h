// Lists of hosts as Slurm and pdsh write them: node[01-12,15],login.
#pragma once

#include "base/vector.h"

// The items of such a list, for names that are all different: "node[01-12,15]" and "login".
Names fold_host_names(Arena *arena, Names names);

enum { MOST_HOSTS_IN_A_RANGE = 100000 };

// Whether its first brackets hold numbers such as [1-4], [01-12] or [1,3]. They hold a glob's characters if
// they are [0-9], or single digits beside a wildcard, as in rack[1-4]-*.
bool has_host_range(const char *item);
// Adds the names that an item stands for. False for a range that is backwards, cut short or past the limit.
bool expand_host_ranges(Arena *arena, const char *item, Names *names);

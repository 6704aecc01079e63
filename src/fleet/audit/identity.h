// Which reports are of one machine. Names repeat, clocks are wrong and cards are swapped, so no one thing in
// a report settles it. Where the evidence cannot tell, they are two machines, which hides nothing.
#pragma once

#include "fleet/audit/model.h"

// Of a host whose report and devices have been read.
HostEvidence host_evidence(Pool *pool, const Host *host);
// Of a host or a file. node7 and 10.0.0.7 are, and so likely to mean one machine; `worker` and `report` are
// not.
bool is_numbered(const Node *name);

// Sets `is_file_distinct`. A name that every file has, as in node7/vulkan-1.3.txt, is no host's.
void find_distinct_files(Hosts reports);

typedef VECTOR(HostSet) HostSets;

// The reports of each machine.
HostSets group_by_machine(Arena *arena, Hosts reports);
// Sets each host's `counterpart`, if the other snapshot has the same machine.
void pair_hosts(Arena *arena, Hosts before, Hosts after);

// Gives each host a name of its own that leads to its file, sorts them by it, and notes the namesakes.
void name_hosts(Arena *arena, Snapshot *snapshot);

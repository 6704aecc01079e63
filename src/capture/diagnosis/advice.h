// Cures that depend on where capsdump runs: the distribution, a container, a sandbox.
#pragma once

#include "capture/host/manifests.h"
#include "capture/host/system.h"

// `part` is "loader", a KnownDriver's short name, or a library's file name.
const char *advice_on_installing(Arena *arena, const HostSystem *system, const char *part);
// For a driver whose library did not load. NULL if there is nothing particular to say.
const char *advice_on_loading(Arena *arena, const HostSystem *system, const Manifest *manifest);

const char *advice_on_access(const HostSystem *system);
const char *advice_on_passing_in(const HostSystem *system);
const char *advice_on_kernel_driver(const HostSystem *system);

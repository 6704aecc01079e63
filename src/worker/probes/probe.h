// Small workloads that prove a capability works. They run in a worker, never in the main process.
#pragma once

#include "base/json.h"
#include "registry.h"
#include "worker/session.h"

typedef struct {
    PFN_vkGetInstanceProcAddr get_instance_command;
    VkInstance instance;
    VkPhysicalDevice physical_device;
    uint32_t api_version;     // the lower of the instance's and the device's
    const SourceSet *sources; // core versions up to that, and the extensions that the device lists
    // Names the step about to start: it restarts the deadline, and a crash or hang is reported with it.
    void (*announce)(const char *step);
} ProbeTarget;

// Call before the loader is opened.
void probe_prepare_environment(void);
// The probe's entry in the report: "status", "detail" and whatever it measured.
Draft *probe_run(Arena *arena, DraftStore *drafts, const ProbeTarget *target, const char *name);
// Runs the assignment's probes on the session's open device, and sends each result.
void probes_run(Session *session, uint32_t api_version);

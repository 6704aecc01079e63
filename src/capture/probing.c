// --probe, from the main process's side. Devices take turns, so that their bandwidths do not interfere.
#include "capture/probing.h"
#include "base/strings.h"
#include "model/probes.h"
#include "model/report.h"
#include "model/summary.h"

enum { MOST_HANGS_IN_ISOLATION = 4 };

static void set_failed(Evidence *evidence, Draft *results, const char *probe, const char *detail)
{
    Draft *result = draft_set(evidence->drafts, results, probe, yyjson_mut_obj(evidence->drafts));
    yyjson_mut_obj_add_str(evidence->drafts, result, "status", probe_status_name(PROBE_FAILED));
    draft_set(evidence->drafts, result, "detail", draft_text(evidence->drafts, detail));
}

static ProbedMemory memory_of(const Evidence *evidence, Draft *summary)
{
    const char *type = DRAFT_STRING(summary, "type");
    // A virtual GPU may well stand for an integrated one.
    bool has_own_memory = equals(type, "discrete") && DRAFT_UINT(summary, "vramBytes");
    return (ProbedMemory){!has_own_memory, is_software_type(type), evidence->system.free_bytes};
}

static Job *new_job(Evidence *evidence, const FoundDevice *found_device, Names probes)
{
    // In the environment that first showed the device, it has the same index again.
    const Assignment *first = &found_device->job->assignment;
    Job *job = ARENA_NEW(evidence->arena, Job);
    job->assignment =
        (Assignment){DEPTH_IDENTITY, .environment = first->environment, found_device->index_in_job, probes};
    job->manifests = found_device->job->manifests;
    job->assignment.keeps_display = first->keeps_display;
    job->assignment.probes_in_full = evidence->supervisor.request->depth == DEPTH_FULL;
    job->assignment.probed_memory = memory_of(evidence, DRAFT_AT(found_device->device, "summary"));
    while (job->devices.count <= (size_t)found_device->index_in_job)
        PUSH(evidence->arena, job->devices, report_draft_device(evidence->drafts));
    yyjson_mut_obj_add_obj(evidence->drafts, job->devices.items[found_device->index_in_job], "probes");
    return job;
}

// Probes that take turns in one worker after another.
typedef struct {
    Names waiting;
    bool isolates; // each gets a worker, and so a logical device, of its own
    Job *job;
} ProbeLane;

// Copies the results of the lane's job, and leaves waiting what is for a fresh worker.
static void take_results(Evidence *evidence, ProbeLane *lane, Draft *results)
{
    const Assignment *assignment = &lane->job->assignment;
    Draft *found = DRAFT_AT(lane->job->devices.items[assignment->probed_device], "probes");
    FOR_EACH (fault, assignment->faults)
        if (fault->step.kind == STEP_PROBE && names_contain(assignment->probes, fault->step.name))
            set_failed(
                evidence, found, fault->step.name,
                arena_printf(evidence->arena, "the driver %s at %s", fault->cause, fault->step.detail));
    bool has_culprit = false;
    DRAFT_EACH_KEY (name, result, found) {
        draft_set(evidence->drafts, results, name, yyjson_mut_val_mut_copy(evidence->drafts, result));
        has_culprit |= probe_status_named(DRAFT_STRING(result, "status")) == PROBE_FAILED;
    }
    // A worker that stopped short with no probe to blame could not create the device that they share.
    lane->isolates |= !has_culprit;
    Names left = {0};
    FOR_EACH (probe, lane->waiting) {
        bool was_alone = assignment->probes.count == 1 && equals(*probe, assignment->probes.items[0]);
        if (!DRAFT_AT(found, *probe) && !was_alone)
            PUSH(evidence->arena, left, *probe);
    }
    lane->waiting = left;
}

// NVIDIA's driver compiles on the CPU for 0.2 s in each probe of generated commands, so they run beside the
// rest. That takes a second logical device, so the card must have room to spare.
static bool runs_aside(const FoundDevice *found_device, Names probes, const char *name)
{
    static const uint64_t AMPLE_BYTES = (uint64_t)2 << 30;
    ProbeKind kind = probe_named(name);
    return (kind == PROBE_GENERATED_COMPUTE || kind == PROBE_GENERATED_COMMANDS) &&
           DRAFT_AT(found_device->device, "extensions", "VK_NV_device_generated_commands_compute") &&
           DRAFT_UINT(found_device->device, "summary", "freeBytes") >= AMPLE_BYTES &&
           !names_contain(probes, probe_name(PROBE_VRAM));
}

static void probe_device(Evidence *evidence, const FoundDevice *found_device, Names probes)
{
    Draft *results =
        draft_set(evidence->drafts, found_device->device, "probes", yyjson_mut_obj(evidence->drafts));
    ProbeLane lanes[2] = {0};
    FOR_EACH (probe, probes) {
        set_failed(evidence, results, *probe, "the device could not be opened");
        Names *waiting = &lanes[runs_aside(found_device, probes, *probe)].waiting;
        PUSH(evidence->arena, *waiting, *probe);
    }
    int hangs = 0; // each halves the next one's time, so that a device costs at most twice the timeout
    for (;;) {
        Jobs jobs = {0};
        for (ProbeLane *lane = lanes; lane < lanes + COUNT_OF(lanes); lane++) {
            // By then a worker would have too little time to start.
            if (lane->isolates && hangs >= MOST_HANGS_IN_ISOLATION)
                lane->waiting.count = 0;
            if (!lane->waiting.count)
                continue;
            Names next = {lane->waiting.items, lane->isolates ? 1 : lane->waiting.count};
            lane->job = new_job(evidence, found_device, next);
            lane->job->earlier_hangs = hangs;
            PUSH(evidence->arena, jobs, lane->job);
        }
        if (!jobs.count)
            return;
        run_jobs(&evidence->supervisor, jobs);
        FOR_EACH (job, jobs)
            FOR_EACH (fault, (*job)->assignment.faults)
                hangs += fault->is_hang;
        for (ProbeLane *lane = lanes; lane < lanes + COUNT_OF(lanes); lane++)
            if (lane->waiting.count)
                take_results(evidence, lane, results);
    }
}

void probe_devices(Evidence *evidence)
{
    Names probes = {0};
    for (size_t i = 0; probe_name(i); i++)
        if (names_contain(evidence->supervisor.request->probes, probe_name(i)))
            PUSH(evidence->arena, probes, probe_name(i));
    DRAFT_EACH (device, probes.count ? DRAFT_AT(evidence->report, "devices") : NULL) {
        probe_device(evidence, &evidence->devices.items[DRAFT_UINT(device, "index")], probes);
        // It may have ended before its progress did.
        if (probe_status_named(DRAFT_STRING(device, "probes", probe_name(PROBE_VRAM), "status")) ==
            PROBE_FAILED)
            tell_progress(evidence->supervisor.request->progress, "Testing memory", 0, 0);
    }
}

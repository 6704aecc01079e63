// --probe, from the main process's side. Devices take turns, so that their bandwidths do not interfere.
#include "capture/probing.h"
#include "base/strings.h"
#include "model/probes.h"
#include "model/report.h"

static void set_failed(Evidence *evidence, Draft *results, const char *probe, const char *detail)
{
    Draft *result = draft_set(evidence->drafts, results, probe, yyjson_mut_obj(evidence->drafts));
    yyjson_mut_obj_add_str(evidence->drafts, result, "status", "failed");
    draft_set(evidence->drafts, result, "detail", draft_text(evidence->drafts, detail));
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
    while (job->devices.count <= (size_t)found_device->index_in_job)
        PUSH(evidence->arena, job->devices, report_draft_device(evidence->drafts));
    yyjson_mut_obj_add_obj(evidence->drafts, job->devices.items[found_device->index_in_job], "probes");
    return job;
}

// Copies the job's results, and gives the probes that it left for a fresh worker.
static Names take_results(Evidence *evidence, const Job *job, Draft *results)
{
    Draft *found = DRAFT_AT(job->devices.items[job->assignment.probed_device], "probes");
    FOR_EACH (fault, job->assignment.faults)
        if (fault->step.kind == STEP_PROBE)
            set_failed(
                evidence, found, fault->step.name,
                arena_printf(evidence->arena, "the driver %s at %s", fault->cause, fault->step.detail));
    DRAFT_EACH_KEY (name, result, found)
        draft_set(evidence->drafts, results, name, yyjson_mut_val_mut_copy(evidence->drafts, result));
    Names left = {0};
    FOR_EACH (probe, job->assignment.probes)
        if (yyjson_mut_obj_size(found) && !DRAFT_AT(found, *probe))
            PUSH(evidence->arena, left, *probe);
    return left;
}

// Probes take turns too, but for one pair: NVIDIA's driver compiles for up to half a second on the CPU in
// each.
static Jobs first_jobs(Evidence *evidence, const FoundDevice *found_device, Names probes)
{
    bool has_pair = names_contain(probes, "generated-commands") &&
                    DRAFT_AT(found_device->device, "extensions", "VK_NV_device_generated_commands_compute");
    Names lanes[2] = {0};
    FOR_EACH (probe, probes) {
        Names *lane = &lanes[has_pair && equals(*probe, "generated-compute")];
        PUSH(evidence->arena, *lane, *probe);
    }
    Jobs jobs = {0};
    for (size_t i = 0; i < COUNT_OF(lanes) && lanes[i].count; i++)
        PUSH(evidence->arena, jobs, new_job(evidence, found_device, lanes[i]));
    return jobs;
}

static void probe_device(Evidence *evidence, const FoundDevice *found_device, Names probes)
{
    Draft *results =
        draft_set(evidence->drafts, found_device->device, "probes", yyjson_mut_obj(evidence->drafts));
    FOR_EACH (probe, probes)
        set_failed(evidence, results, *probe, "the device could not be opened");
    int hangs = 0; // each halves the next one's time, so that a device costs at most twice the timeout
    for (Jobs jobs = first_jobs(evidence, found_device, probes); jobs.count;) {
        run_jobs(&evidence->supervisor, jobs);
        Jobs next = {0};
        FOR_EACH (job, jobs) {
            Names left = take_results(evidence, *job, results);
            FOR_EACH (fault, (*job)->assignment.faults)
                hangs += fault->is_hang;
            if (left.count)
                (*(Job **)PUSH(evidence->arena, next, new_job(evidence, found_device, left)))->earlier_hangs =
                    hangs;
        }
        jobs = next;
    }
}

void probe_devices(Evidence *evidence)
{
    Names probes = {0};
    for (size_t i = 0; probe_name(i); i++)
        if (names_contain(evidence->supervisor.request->probes, probe_name(i)))
            PUSH(evidence->arena, probes, probe_name(i));
    DRAFT_EACH (device, probes.count ? DRAFT_AT(evidence->report, "devices") : NULL)
        probe_device(evidence, &evidence->devices.items[DRAFT_UINT(device, "index")], probes);
}

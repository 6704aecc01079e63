// --probe, from the main process's side. Devices take turns, so that their bandwidths do not interfere.
#include "base/strings.h"
#include "capture/survey.h"
#include "model/probes.h"
#include "model/report.h"

static void set_failed(Survey *survey, Draft *results, const char *probe, const char *detail)
{
    Draft *result = draft_set(survey->drafts, results, probe, yyjson_mut_obj(survey->drafts));
    yyjson_mut_obj_add_str(survey->drafts, result, "status", "failed");
    draft_set(survey->drafts, result, "detail", draft_text(survey->drafts, detail));
}

static Job *new_job(Survey *survey, const Sighting *sighting, Names probes)
{
    // In the environment that first showed the device, it has the same index again.
    const Assignment *first = &sighting->job->assignment;
    Job *job = ARENA_NEW(survey->arena, Job);
    job->assignment =
        (Assignment){DEPTH_IDENTITY, .environment = first->environment, sighting->index_in_job, probes};
    job->manifests = sighting->job->manifests;
    job->assignment.keeps_display = first->keeps_display;
    while (job->devices.count <= (size_t)sighting->index_in_job)
        PUSH(survey->arena, job->devices, report_draft_device(survey->drafts));
    yyjson_mut_obj_add_obj(survey->drafts, job->devices.items[sighting->index_in_job], "probes");
    return job;
}

// Copies the job's results, and gives the probes that it left for a fresh worker.
static Names take_results(Survey *survey, const Job *job, Draft *results)
{
    Draft *found = DRAFT_AT(job->devices.items[job->assignment.probed_device], "probes");
    FOR_EACH (fault, job->assignment.faults)
        if (fault->step.kind == STEP_PROBE)
            set_failed(survey, found, fault->step.name,
                       arena_printf(survey->arena, "the driver %s at %s", fault->cause, fault->step.detail));
    DRAFT_EACH_KEY (name, result, found)
        draft_set(survey->drafts, results, name, yyjson_mut_val_mut_copy(survey->drafts, result));
    Names left = {0};
    FOR_EACH (probe, job->assignment.probes)
        if (yyjson_mut_obj_size(found) && !DRAFT_AT(found, *probe))
            PUSH(survey->arena, left, *probe);
    return left;
}

// Probes take turns too, but for one pair: NVIDIA's driver compiles for up to half a second on the CPU in
// each.
static Jobs first_jobs(Survey *survey, const Sighting *sighting, Names probes)
{
    bool has_pair = names_contain(probes, "generated-commands") &&
                    DRAFT_AT(sighting->device, "extensions", "VK_NV_device_generated_commands_compute");
    Names lanes[2] = {0};
    FOR_EACH (probe, probes) {
        Names *lane = &lanes[has_pair && equals(*probe, "generated-compute")];
        PUSH(survey->arena, *lane, *probe);
    }
    Jobs jobs = {0};
    for (size_t i = 0; i < COUNT_OF(lanes) && lanes[i].count; i++)
        PUSH(survey->arena, jobs, new_job(survey, sighting, lanes[i]));
    return jobs;
}

static void probe_device(Survey *survey, const Sighting *sighting, Names probes)
{
    Draft *results = draft_set(survey->drafts, sighting->device, "probes", yyjson_mut_obj(survey->drafts));
    FOR_EACH (probe, probes)
        set_failed(survey, results, *probe, "the device could not be opened");
    int hangs = 0; // each halves the next one's time, so that a device costs at most twice the timeout
    for (Jobs jobs = first_jobs(survey, sighting, probes); jobs.count;) {
        run_jobs(&survey->supervisor, jobs);
        Jobs next = {0};
        FOR_EACH (job, jobs) {
            Names left = take_results(survey, *job, results);
            FOR_EACH (fault, (*job)->assignment.faults)
                hangs += fault->is_hang;
            if (left.count)
                (*(Job **)PUSH(survey->arena, next, new_job(survey, sighting, left)))->earlier_hangs = hangs;
        }
        jobs = next;
    }
}

void probe_devices(Survey *survey)
{
    Names probes = {0};
    for (size_t i = 0; probe_name(i); i++)
        if (names_contain(survey->supervisor.request->probes, probe_name(i)))
            PUSH(survey->arena, probes, probe_name(i));
    DRAFT_EACH (device, probes.count ? DRAFT_AT(survey->report, "devices") : NULL)
        probe_device(survey, &survey->sightings.items[DRAFT_UINT(device, "index")], probes);
}

// --probe, from the main process's side. Devices take turns, so that their bandwidths do not interfere.
#include "base/strings.h"
#include "capture/survey.h"
#include "probe/probe.h"
#include "report/report.h"

static void set_failed(Survey *survey, Draft *results, const char *probe, const char *detail)
{
    Draft *result = draft_set(survey->drafts, results, probe, yyjson_mut_obj(survey->drafts));
    yyjson_mut_obj_add_str(survey->drafts, result, "status", "failed");
    draft_set(survey->drafts, result, "detail", draft_text(survey->drafts, detail));
}

static void probe_device(Survey *survey, const Sighting *sighting, Names probes)
{
    Arena *arena = survey->arena;
    Drafts *drafts = survey->drafts;
    // In the environment that first showed the device, it has the same index again.
    const Assignment *first = &sighting->job->assignment;
    Job job = {{DEPTH_IDENTITY, first->manifests, first->environment, sighting->index_in_job, probes}};
    job.assignment.keeps_display = first->keeps_display;
    while (job.devices.count <= (size_t)sighting->index_in_job)
        PUSH(arena, job.devices, report_draft_device(drafts));
    Draft *results = yyjson_mut_obj_add_obj(drafts, job.devices.items[sighting->index_in_job], "probes");
    FOR_EACH (probe, probes)
        set_failed(survey, results, *probe, "the device could not be opened");

    run_job(&survey->supervisor, &job);
    FOR_EACH (fault, job.assignment.faults)
        if (fault->step.kind == STEP_PROBE)
            set_failed(survey, results, fault->step.name,
                       arena_printf(arena, "the driver %s at %s", fault->cause, fault->step.detail));
    draft_set(drafts, sighting->device, "probes", yyjson_mut_val_mut_copy(drafts, results));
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

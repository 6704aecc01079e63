// From what jobs found to the report.
#include "base/files.h"
#include "base/strings.h"
#include "capture/survey.h"
#include "model/report.h"

// Jobs with one driver each see a part of the instance's extensions and groups, and all of its layers.
static void merge_instance(Survey *survey, const Job *job, size_t first_index)
{
    DraftStore *drafts = survey->drafts;
    Draft *instance = DRAFT_AT(survey->report, "instance");
    DRAFT_EACH_KEY (key, seen, job->instance) {
        Draft *value = yyjson_mut_val_mut_copy(drafts, seen), *known = DRAFT_AT(instance, key);
        bool is_groups = equals(key, "deviceGroups");
        DRAFT_EACH (group, is_groups ? value : NULL)
            DRAFT_EACH (index, DRAFT_AT(group, "physicalDevices"))
                yyjson_mut_set_uint(index, yyjson_mut_get_uint(index) + first_index);
        if (yyjson_mut_is_null(known)) {
            draft_set(drafts, instance, key, value);
            continue;
        }
        for (Draft *group; is_groups && (group = yyjson_mut_arr_remove_first(value));)
            draft_append(known, group);
        DRAFT_EACH_KEY (name, revision, value)
            if (!DRAFT_AT(known, name))
                yyjson_mut_obj_add_uint(drafts, known, name, yyjson_mut_get_uint(revision));
    }
}

static Manifest *sole_driver(const Job *job)
{
    return job->has_all_drivers ? NULL : job->manifests.items[0];
}

void adopt_jobs(Survey *survey, Jobs jobs)
{
    DraftStore *drafts = survey->drafts;
    Draft *devices = draft_set(drafts, survey->report, "devices", yyjson_mut_arr(drafts));
    draft_set(drafts, DRAFT_AT(survey->report, "instance"), "deviceGroups", yyjson_mut_null(drafts));
    survey->sightings.count = 0;
    FOR_EACH (job, jobs) {
        merge_instance(survey, *job, survey->sightings.count);
        for (size_t i = 0; i < (*job)->devices.count; i++)
            PUSH(survey->arena, survey->sightings,
                 {draft_append(devices, (*job)->devices.items[i]), sole_driver(*job), *job, (int)i});
    }
    report_describe_devices(survey->arena, drafts, survey->report);
    report_fingerprint_devices(survey->arena, drafts, survey->report);
    match_cards(drafts, survey->cards, devices);
}

static const Sighting *sighting_of(const Survey *survey, const Job *job, int index_in_job)
{
    FOR_EACH (sighting, survey->sightings)
        if (sighting->job == job && sighting->index_in_job == index_in_job)
            return sighting;
    return NULL;
}

// Says which driver and device a problem concerns, which its worker could not know.
static void place_problem(Survey *survey, const Job *job, int index_in_job, Draft *problem)
{
    const Sighting *sighting = sighting_of(survey, job, index_in_job);
    const Manifest *manifest = sighting ? sighting->manifest : sole_driver(job);
    if (manifest)
        draft_set(survey->drafts, problem, "where",
                  draft_text(survey->drafts, arena_printf(survey->arena, "%s: %s", manifest->path,
                                                          DRAFT_STRING(problem, "where"))));
    if (sighting)
        yyjson_mut_obj_add_uint(survey->drafts, problem, "device", DRAFT_UINT(sighting->device, "index"));
}

static bool was_narrowed_down(const Job *job, const Fault *chain)
{
    FOR_EACH (fault, job->assignment.faults)
        if (fault->step.kind == STEP_QUERY && fault->step.device == chain->step.device &&
            equals(fault->step.name, chain->step.name))
            return true;
    return false;
}

static void report_faults(Survey *survey, const Job *job)
{
    const Manifest *manifest = sole_driver(job);
    const char *driver =
        manifest ? arena_printf(survey->arena, "The driver %s", file_name(manifest->path)) : "A driver";
    FOR_EACH (fault, job->assignment.faults) {
        const Step *step = &fault->step;
        if (step->kind == STEP_WINDOW_SYSTEM || (step->kind == STEP_CHAIN && was_narrowed_down(job, fault)))
            continue;
        place_problem(survey, job, step->device,
                      add_problem(survey, fault->is_hang ? PROBLEM_DRIVER_TIMED_OUT : PROBLEM_DRIVER_CRASHED,
                                  step->name, NULL, "%s %s.", driver, describe_fault(survey->arena, fault)));
    }
    for (int device = 0; (size_t)device < job->devices.count; device++)
        if (gave_up_on(job, device) || !is_finished(&job->assignment, device))
            place_problem(survey, job, device,
                          add_problem(survey, PROBLEM_DRIVER_ABANDONED, "remaining queries", NULL,
                                      "%s failed too often, so the rest of this device is unknown.", driver));
}

static bool is_reported(const Survey *survey, Draft *problem)
{
    DRAFT_EACH (earlier, DRAFT_AT(survey->report, "problems"))
        if (yyjson_mut_equals(earlier, problem))
            return true;
    return false;
}

void report_job_problems(Survey *survey, const Job *job)
{
    if (job->start_failure)
        add_problem(survey, PROBLEM_WORKER_FAILED, "capsdump", NULL,
                    "No worker process could be started: %s.", job->start_failure);
    if (job->no_loader)
        add_problem(survey, PROBLEM_NO_LOADER, "libvulkan.so.1", NULL,
                    "The Vulkan loader is not installed, or cannot be loaded (%s).", job->no_loader);
    FOR_EACH (library, job->unlisted_drivers)
        add_problem(survey, PROBLEM_UNLISTED_DRIVER, *library, NULL,
                    "The loader uses %s, which no manifest in the documented search names.", *library);
    report_faults(survey, job);
    FOR_EACH (each, job->problems) {
        // Every job makes the same notes about the instance.
        if (each->device != NO_DEVICE || !equals(DRAFT_STRING(each->problem, "severity"), "note"))
            place_problem(survey, job, each->device, each->problem);
        if (each->device != NO_DEVICE || !is_reported(survey, each->problem))
            draft_append(DRAFT_AT(survey->report, "problems"), each->problem);
    }
}

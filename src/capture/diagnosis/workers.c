// What the workers ran into: crashes, hangs, and their own complaints about a driver's answers.
#include "base/files.h"
#include "base/strings.h"
#include "capture/diagnosis/advice.h"
#include "capture/diagnosis/judges.h"

static const FoundDevice *found_by(const Evidence *evidence, const Job *job, int index_in_job)
{
    FOR_EACH (found, evidence->devices)
        if (found->job == job && found->index_in_job == index_in_job)
            return found;
    return NULL;
}

// Says which driver and device a problem concerns, which its worker could not know.
static void place_problem(Evidence *evidence, const Job *job, int index_in_job, Draft *problem)
{
    const FoundDevice *found = found_by(evidence, job, index_in_job);
    const Manifest *manifest = found ? found->manifest : job->sole_driver;
    if (manifest)
        draft_set(evidence->drafts, problem, "where",
                  draft_text(evidence->drafts, arena_printf(evidence->arena, "%s: %s", manifest->path,
                                                            DRAFT_STRING(problem, "where"))));
    if (found)
        yyjson_mut_obj_add_uint(evidence->drafts, problem, "device", DRAFT_UINT(found->device, "index"));
}

static bool was_narrowed_down(const Job *job, const Fault *chain)
{
    FOR_EACH (fault, job->assignment.faults)
        if (fault->step.kind == STEP_QUERY && fault->step.device == chain->step.device &&
            equals(fault->step.name, chain->step.name))
            return true;
    return false;
}

static void report_faults(Evidence *evidence, const Job *job)
{
    const Manifest *manifest = job->sole_driver;
    const char *driver =
        manifest ? arena_printf(evidence->arena, "The driver %s", file_name(manifest->path)) : "A driver";
    FOR_EACH (fault, job->assignment.faults) {
        const Step *step = &fault->step;
        if (step->kind == STEP_WINDOW_SYSTEM || (step->kind == STEP_CHAIN && was_narrowed_down(job, fault)))
            continue;
        place_problem(
            evidence, job, step->device,
            add_problem(evidence, fault->is_hang ? PROBLEM_DRIVER_TIMED_OUT : PROBLEM_DRIVER_CRASHED,
                        step->name, NULL, "%s %s.", driver, describe_fault(evidence->arena, fault)));
    }
    for (int device = 0; (size_t)device < job->devices.count; device++)
        if (gave_up_on(job, device) || !is_finished(&job->assignment, device))
            place_problem(evidence, job, device,
                          add_problem(evidence, PROBLEM_DRIVER_ABANDONED, "remaining queries", NULL,
                                      "%s failed too often, so the rest of this device is unknown.", driver));
}

static bool is_reported(const Evidence *evidence, Draft *problem)
{
    DRAFT_EACH (earlier, DRAFT_AT(evidence->report, "problems"))
        if (yyjson_mut_equals(earlier, problem))
            return true;
    return false;
}

static void report_job_problems(Evidence *evidence, const Job *job)
{
    if (job->start_failure)
        add_problem(evidence, PROBLEM_WORKER_FAILED, "capsdump", NULL,
                    "No worker process could be started: %s.", job->start_failure);
    if (job->no_loader)
        add_problem(evidence, PROBLEM_NO_LOADER, job->loader_name,
                    advice_on_installing(evidence->arena, &evidence->system, "loader"),
                    "The Vulkan loader is not installed, or cannot be loaded (%s).", job->no_loader);
    FOR_EACH (library, job->unlisted_drivers)
        add_problem(evidence, PROBLEM_UNLISTED_DRIVER, *library, NULL,
                    "The loader uses %s, which no manifest in the documented search names.", *library);
    report_faults(evidence, job);
    FOR_EACH (each, job->problems) {
        // Every job makes the same notes about the instance.
        if (each->device != NO_DEVICE || !equals(DRAFT_STRING(each->problem, "severity"), "note"))
            place_problem(evidence, job, each->device, each->problem);
        if (each->device != NO_DEVICE || !is_reported(evidence, each->problem))
            draft_append(DRAFT_AT(evidence->report, "problems"), each->problem);
    }
}

void diagnose_workers(Evidence *evidence)
{
    FOR_EACH (job, evidence->jobs)
        report_job_problems(evidence, *job);
}

// One worker asks all drivers together: it is fastest, and gives the order that programs see.
// Only if that goes wrong, or leaves a question open, does each driver get a worker to itself.
#include "base/strings.h"
#include "capture/survey.h"

static Manifests loadable_drivers(Survey *survey)
{
    Manifests loadable = {0};
    FOR_EACH (manifest, survey->manifests)
        if (is_loadable(*manifest))
            PUSH(survey->arena, loadable, *manifest);
    return loadable;
}

static Job *new_job(Survey *survey, Depth depth)
{
    Job *job = ARENA_NEW(survey->arena, Job);
    job->assignment = (Assignment){depth, .keeps_display = survey->supervisor.request->depth == DEPTH_FULL};
    return job;
}

static Job *job_for_all(Survey *survey)
{
    Job *job = new_job(survey, survey->supervisor.request->depth);
    job->manifests = loadable_drivers(survey);
    job->has_all_drivers = true;
    return job;
}

static Job *without_layers(Survey *survey, Job *job, const Layer *except)
{
    FOR_EACH (layer, survey->layers)
        if (layer != except)
            PUSH(survey->arena, job->assignment.environment, {layer->off_switch, "1"});
    return job;
}

static Job *job_for_one(Survey *survey, Manifest *manifest, Depth depth)
{
    // To sort devices the loader queries each one, so one bad device would take its neighbours with it.
    const Variable variables[] = {{"VK_DRIVER_FILES", manifest->path},
                                  {"VK_ICD_FILENAMES", manifest->path},
                                  {"VK_LOADER_DISABLE_SELECT", "1"}};
    Job *job = new_job(survey, depth);
    PUSH(survey->arena, job->manifests, manifest);
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        PUSH(survey->arena, job->assignment.environment, variables[i]);
    return without_layers(survey, job, NULL);
}

static Jobs ask_each_alone(Survey *survey, Manifests manifests, Depth depth)
{
    Jobs jobs = {0};
    FOR_EACH (manifest, manifests)
        PUSH(survey->arena, jobs, job_for_one(survey, *manifest, depth));
    run_jobs(&survey->supervisor, jobs);
    FOR_EACH (job, jobs)
        judge_drivers(survey, *job);
    return jobs;
}

static const Fault *driver_fault(const Job *job)
{
    FOR_EACH (fault, job->assignment.faults)
        if (fault->step.kind != STEP_WINDOW_SYSTEM)
            return fault;
    return NULL;
}

// The loader says so with an error.
static bool found_no_device(const Job *job)
{
    return equals(job->failed_command, "vkEnumeratePhysicalDevices") &&
           job->failed_result == VK_ERROR_INITIALIZATION_FAILED;
}

static bool are_alike(const Fault *first, const Fault *second)
{
    return first && second ? first->is_hang == second->is_hang && equals(first->step.name, second->step.name)
                           : first == second;
}

// Whether a driver alone ran into the same.
static bool is_a_drivers_own(const Fault *fault, Jobs alone)
{
    FOR_EACH (job, alone)
        FOR_EACH (own, (*job)->assignment.faults)
            if (are_alike(fault, own))
                return true;
    return false;
}

// `control` ran without any layer.
static void blame_layer(Survey *survey, const Layer *layer, const Job *trial, const Job *control)
{
    const char *hint = arena_printf(
        survey->arena, "Set %s=1, or remove the layer. This report was made without it.", layer->off_switch);
    const Fault *fault = driver_fault(trial);
    if (fault && !are_alike(fault, driver_fault(control)))
        add_problem(survey, PROBLEM_LAYER_FAILED, layer->manifest, hint, "The implicit layer %s %s.",
                    layer->name, describe_fault(survey->arena, fault));
    else if (trial->failed_command && !control->failed_command && !found_no_device(trial))
        add_problem(survey, PROBLEM_LAYER_FAILED, layer->manifest, hint,
                    "The implicit layer %s makes %s return %s.", layer->name, trial->failed_command,
                    result_name(trial->failed_result));
    else if (trial->devices.count < control->devices.count)
        add_problem(survey, PROBLEM_LAYER_HIDES_DEVICE, layer->manifest, hint,
                    "The implicit layer %s hides %zu of %zu devices from programs.", layer->name,
                    control->devices.count - trial->devices.count, control->devices.count);
}

// No driver does this alone, so the cause is a layer or their being together. Tries each layer, and none.
static void find_culprit(Survey *survey, const Job *together, bool has_sick_driver)
{
    Jobs trials = {0};
    FOR_EACH (layer, survey->layers)
        PUSH(survey->arena, trials, without_layers(survey, job_for_all(survey), layer));
    const Job *control = together;
    if (trials.count)
        control = *(Job **)PUSH(survey->arena, trials, without_layers(survey, job_for_all(survey), NULL));
    run_jobs(&survey->supervisor, trials);

    Draft *problems = DRAFT_AT(survey->report, "problems");
    size_t before = yyjson_mut_arr_size(problems);
    for (size_t i = 0; i < survey->layers.count; i++)
        blame_layer(survey, &survey->layers.items[i], trials.items[i], control);
    const Fault *fault = driver_fault(together);
    if (fault && !has_sick_driver && yyjson_mut_arr_size(problems) == before)
        add_problem(survey, PROBLEM_DRIVERS_CONFLICT, fault->step.name, NULL,
                    "With all drivers and layers loaded, one of them %s; each driver works alone.",
                    describe_fault(survey->arena, fault));
}

static void gather_separately(Survey *survey, const Job *together)
{
    Jobs jobs = ask_each_alone(survey, loadable_drivers(survey), survey->supervisor.request->depth);
    adopt_jobs(survey, jobs);
    bool has_hang = false, has_fault = false;
    FOR_EACH (job, jobs) {
        report_job_problems(survey, *job);
        FOR_EACH (fault, (*job)->assignment.faults)
            has_hang |= fault->is_hang;
        has_fault |= driver_fault(*job) != NULL;
    }
    const Fault *fault = driver_fault(together);
    bool is_explained = fault && is_a_drivers_own(fault, jobs);
    // After a driver's hang there is no time for trials.
    if (!is_explained && !has_hang && (fault || together->devices.count < survey->sightings.count))
        find_culprit(survey, together, has_fault);
}

static bool may_own(const Manifest *manifest, const Sighting *sighting)
{
    Draft *properties = DRAFT_AT(sighting->device, "properties");
    return manifest->known &&
           equals(manifest->known->driver_id,
                  DRAFT_STRING(properties, "VkPhysicalDeviceDriverProperties", "driverID"));
}

static size_t count_possible_owners(Manifests manifests, const Sighting *sighting)
{
    size_t count = 0;
    FOR_EACH (manifest, manifests)
        count += may_own(*manifest, sighting);
    return count;
}

// Whether only a worker of its own can tell what this driver contributes.
static bool is_in_question(const Survey *survey, Manifests loadable, const Manifest *manifest)
{
    FOR_EACH (layer, survey->layers)
        if (layer_may_hide_devices(layer))
            return true;
    if (loadable.count == 1)
        return false;
    bool owns_any = false;
    FOR_EACH (sighting, survey->sightings) {
        size_t owners = count_possible_owners(loadable, sighting);
        if (owners == 0 || (owners > 1 && may_own(manifest, sighting)))
            return true;
        owns_any |= may_own(manifest, sighting);
    }
    return !manifest->known || (!owns_any && driver_misses_a_card(survey, manifest));
}

static bool is_same_device(Draft *first, Draft *second)
{
    static const char *const IDENTITY[][2] = {
        {"VkPhysicalDeviceProperties", "vendorID"},
        {"VkPhysicalDeviceProperties", "deviceID"},
        {"VkPhysicalDeviceProperties", "driverVersion"},
        {"VkPhysicalDeviceProperties", "deviceName"},
        {"VkPhysicalDeviceIDProperties", "deviceUUID"},
        {"VkPhysicalDevicePCIBusInfoPropertiesEXT", "pciBus"},
    };
    for (size_t i = 0; i < COUNT_OF(IDENTITY); i++) {
        Draft *left = DRAFT_AT(first, "properties", IDENTITY[i][0], IDENTITY[i][1]);
        Draft *right = DRAFT_AT(second, "properties", IDENTITY[i][0], IDENTITY[i][1]);
        if (left && right && !yyjson_mut_equals(left, right))
            return false;
    }
    return true;
}

static bool claim_device(Survey *survey, Draft *device, Manifest *manifest)
{
    FOR_EACH (sighting, survey->sightings)
        if (!sighting->manifest && is_same_device(sighting->device, device))
            return (sighting->manifest = manifest);
    return false;
}

// Gives each device its manifest. False if a driver alone shows a device, or a fault, that all together did
// not.
static bool attribute_devices(Survey *survey, const Job *together)
{
    Manifests loadable = loadable_drivers(survey), in_question = {0}, inferred = {0};
    FOR_EACH (manifest, loadable) {
        Manifests *list = !together->unlisted_drivers.count && is_in_question(survey, loadable, *manifest)
                              ? &in_question
                              : &inferred;
        PUSH(survey->arena, *list, *manifest);
    }
    Jobs jobs = ask_each_alone(survey, in_question, DEPTH_IDENTITY);
    FOR_EACH (job, jobs) {
        if (driver_fault(*job))
            return false;
        FOR_EACH (device, (*job)->devices)
            if (!claim_device(survey, *device, (*job)->manifests.items[0]))
                return false;
    }
    bool is_only_driver = loadable.count == 1 && !together->unlisted_drivers.count;
    FOR_EACH (manifest, inferred) {
        (*manifest)->status = DRIVER_NO_HARDWARE;
        FOR_EACH (sighting, survey->sightings)
            if (!sighting->manifest && (is_only_driver || may_own(*manifest, sighting))) {
                sighting->manifest = *manifest;
                (*manifest)->status = DRIVER_HAS_DEVICES;
            }
    }
    return true;
}

void gather_devices(Survey *survey)
{
    Job *together = job_for_all(survey);
    run_job(&survey->supervisor, together);
    judge_drivers(survey, together);
    adopt_jobs(survey, (Jobs){&together, 1, 1});
    survey->has_loader = !together->no_loader && !together->start_failure;
    bool went_well = together->is_complete && together->devices.count;
    if (!survey->has_loader || !loadable_drivers(survey).count ||
        (went_well && attribute_devices(survey, together)))
        report_job_problems(survey, together);
    else
        gather_separately(survey, together);
}

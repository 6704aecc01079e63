// Why all drivers together do worse than each alone: a layer, an invalid manifest, the loader's settings, or
// a conflict.
#include "capture/diagnosis/judges.h"

// The loader reports an empty list of devices as this error.
static bool found_no_device(const Job *job)
{
    return equals(job->failed_command, "vkEnumeratePhysicalDevices") &&
           job->failed_result == VK_ERROR_INITIALIZATION_FAILED;
}

// For each of the report's devices, whether the job lists it.
static bool *devices_listed_by(const Evidence *evidence, const Job *job)
{
    bool *is_listed = ARENA_ARRAY(evidence->arena, bool, evidence->devices.count);
    FOR_EACH (device, job->devices)
        for (size_t i = 0; i < evidence->devices.count; i++)
            if (!is_listed[i] && is_same_device(evidence->devices.items[i].device, *device)) {
                is_listed[i] = true;
                break;
            }
    return is_listed;
}

// Marks the devices that `with` lacks, and that `without` lists if it is not NULL. Gives their number.
static size_t mark_hidden(Evidence *evidence, const char *culprit, const Job *with, const Job *without)
{
    const bool *is_left = devices_listed_by(evidence, with);
    const bool *was_there = without ? devices_listed_by(evidence, without) : NULL;
    size_t count = 0;
    for (size_t i = 0; i < evidence->devices.count; i++)
        if (!is_left[i] && (!was_there || was_there[i])) {
            draft_set(evidence->drafts, evidence->devices.items[i].device, "hiddenBy",
                      draft_text(evidence->drafts, culprit));
            count++;
        }
    return count;
}

// `trial` had all drivers and one layer, and `control` all drivers and no layer.
static bool has_fault_of_its_own(const Job *trial, const Job *control)
{
    const Fault *fault = driver_fault(trial);
    return fault && !faults_are_alike(fault, driver_fault(control));
}

static bool has_error_of_its_own(const Job *trial, const Job *control)
{
    return trial->failed_command && !control->failed_command && !found_no_device(trial);
}

static bool lists_fewer_devices(const Job *trial, const Job *control)
{
    return trial->devices.count < control->devices.count;
}

typedef struct {
    bool (*fits)(const Job *trial, const Job *control);
    ProblemKind kind;
    const char *harm; // with blanks
} LayerHarm;

// In the order in which they are tried. docs/problems.md has the same rows, and those of LAYER_SOURCES.
static const LayerHarm LAYER_HARMS[] = {
    {has_fault_of_its_own, PROBLEM_LAYER_FAILED, "{fault}"},
    {has_error_of_its_own, PROBLEM_LAYER_FAILED, "makes {command} return {result}"},
    {lists_fewer_devices, PROBLEM_LAYER_HIDES_DEVICE, "hides {hidden} of {all} devices from programs"},
};

enum { FORCED_ON, TOLD_TO_HIDE, INSTALLED };

static const struct {
    const char *subject, *cure;
} LAYER_SOURCES[] = {
    [FORCED_ON] = {"A layer that {variable}={value} turns on", "Take it out of {variable}."},
    [TOLD_TO_HIDE] = {"Because of {variable}={value}, the implicit layer {layer}", "Unset {variable}."},
    [INSTALLED] = {"The implicit layer {layer}", "Set {off switch}=1, or remove the layer."},
};

static void add_layer_problem(Evidence *evidence, const ImplicitLayer *layer, const Job *trial,
                              const LayerHarm *harm)
{
    Arena *arena = evidence->arena;
    const char *variable = OR_ELSE(layer->forced_by, layer->hiding_variable);
    const Fault *fault = driver_fault(trial);
    size_t all = evidence->control->devices.count;
    const Blank blanks[] = {{"{layer}", layer->name},
                            {"{variable}", variable},
                            {"{value}", variable ? os_variable(variable) : NULL},
                            {"{off switch}", layer->off_switch},
                            {"{fault}", fault ? describe_fault(arena, fault) : NULL},
                            {"{command}", trial->failed_command},
                            {"{result}", result_name(trial->failed_result)},
                            {"{hidden}", arena_printf(arena, "%zu", all - trial->devices.count)},
                            {"{all}", arena_printf(arena, "%zu", all)},
                            {0}};
    int source = layer->hiding_variable ? TOLD_TO_HIDE : INSTALLED;
    if (layer->forced_by)
        source = FORCED_ON;
    add_problem(evidence, harm->kind, layer->manifest,
                arena_printf(arena, "%s This report was made without the layer.",
                             fill_blanks(arena, LAYER_SOURCES[source].cure, blanks)),
                "%s %s.", fill_blanks(arena, LAYER_SOURCES[source].subject, blanks),
                fill_blanks(arena, harm->harm, blanks));
}

// Returns whether it did harm.
static bool judge_layer(Evidence *evidence, const ImplicitLayer *layer, const Job *trial)
{
    const Job *control = evidence->control;
    for (const LayerHarm *harm = LAYER_HARMS; harm < LAYER_HARMS + COUNT_OF(LAYER_HARMS); harm++) {
        if (!harm->fits(trial, control))
            continue;
        add_layer_problem(evidence, layer, trial, harm);
        // A crash that cuts the list short hides nothing, unless a variable asked for it.
        if (lists_fewer_devices(trial, control) &&
            (harm->fits != has_fault_of_its_own || layer->hiding_variable))
            mark_hidden(evidence, OR_ELSE(layer->hiding_variable, layer->name), trial, control);
        return true;
    }
    return false;
}

// Loader 1.3.239 takes a manifest that is not JSON for a lack of memory, and gives up on every driver.
static void judge_invalid_manifest(Evidence *evidence)
{
    const Manifest *invalid = first_invalid_manifest(evidence);
    const Job *together = evidence->together;
    bool is_to_blame = invalid && has_error_of_its_own(together, evidence->control);
    FOR_EACH (trial, evidence->layer_trials)
        is_to_blame &= (*trial)->failed_result != together->failed_result;
    if (!is_to_blame)
        return;
    mark_hidden(evidence, invalid->path, together, evidence->control);
    add_problem(evidence, PROBLEM_MANIFEST_STOPS_LOADER, invalid->path, NULL,
                "Programs get %s from %s, because this loader stops at an invalid manifest.",
                result_name(together->failed_result), together->failed_command);
}

static bool has_sick_driver(const Evidence *evidence)
{
    FOR_EACH (job, evidence->jobs)
        if (driver_fault(*job))
            return true;
    return false;
}

void diagnose_layers_and_settings(Evidence *evidence)
{
    const Job *control = evidence->control;
    if (!control)
        return;
    bool is_explained = has_sick_driver(evidence);
    for (size_t i = 0; i < evidence->layers.count; i++)
        is_explained |= judge_layer(evidence, &evidence->layers.items[i], evidence->layer_trials.items[i]);
    judge_invalid_manifest(evidence);

    const char *settings = evidence->settings.path;
    size_t hidden = evidence->settings.picks_devices && control->is_complete
                        ? mark_hidden(evidence, settings, control, NULL)
                        : 0;
    if (hidden)
        add_problem(evidence, PROBLEM_DEVICE_HIDDEN, settings, NULL,
                    "The loader's settings file %s hides %zu of %zu devices from programs.", settings, hidden,
                    evidence->devices.count);

    const Fault *fault = driver_fault(evidence->together);
    if (fault && !is_explained)
        add_problem(evidence, PROBLEM_DRIVERS_CONFLICT, fault->step.name,
                    evidence->settings.forces_layers
                        ? arena_printf(evidence->arena, "Check the layers that %s turns on.", settings)
                        : NULL,
                    "With all drivers and layers loaded, one of them %s; each driver works alone.",
                    describe_fault(evidence->arena, fault));
}

// Why all drivers together do worse than each alone: an implicit layer, the loader's settings, or a conflict.
#include "capture/diagnosis/judges.h"

// The loader says so with an error.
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

// Returns whether it did harm.
static bool judge_layer(Evidence *evidence, const ImplicitLayer *layer, const Job *trial)
{
    Arena *arena = evidence->arena;
    const Job *control = evidence->control;
    const char *variable = layer->hiding_variable;
    const char *subject = variable ? arena_printf(arena, "Because of %s=%s, the implicit layer %s", variable,
                                                  os_variable(variable), layer->name)
                                   : arena_printf(arena, "The implicit layer %s", layer->name);
    const char *hint = variable ? arena_printf(arena, "Unset %s.", variable)
                                : arena_printf(arena, "Set %s=1, or remove the layer.", layer->off_switch);
    hint = arena_printf(arena, "%s This report was made without the layer.", hint);
    const Fault *fault = driver_fault(trial);
    bool hides = trial->devices.count < control->devices.count;
    if (fault && !faults_are_alike(fault, driver_fault(control))) {
        add_problem(evidence, PROBLEM_LAYER_FAILED, layer->manifest, hint, "%s %s.", subject,
                    describe_fault(arena, fault));
        hides &= variable != NULL;
    } else if (trial->failed_command && !control->failed_command && !found_no_device(trial)) {
        add_problem(evidence, PROBLEM_LAYER_FAILED, layer->manifest, hint, "%s makes %s return %s.", subject,
                    trial->failed_command, result_name(trial->failed_result));
    } else if (hides) {
        add_problem(evidence, PROBLEM_LAYER_HIDES_DEVICE, layer->manifest, hint,
                    "%s hides %zu of %zu devices from programs.", subject,
                    control->devices.count - trial->devices.count, control->devices.count);
    } else {
        return false;
    }
    if (hides)
        mark_hidden(evidence, OR_ELSE(variable, layer->name), trial, control);
    return true;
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

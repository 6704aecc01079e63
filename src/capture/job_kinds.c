#include "capture/job_kinds.h"

#include "base/strings.h"

Manifests loadable_drivers(const Evidence *evidence)
{
    Manifests loadable = {0};
    FOR_EACH (manifest, evidence->manifests)
        if (is_loadable(*manifest))
            PUSH(evidence->arena, loadable, *manifest);
    return loadable;
}

static Job *new_job(Evidence *evidence, Depth depth)
{
    Job *job = ARENA_NEW(evidence->arena, Job);
    job->assignment = (Assignment){depth, .keeps_display = evidence->supervisor.request->depth == DEPTH_FULL};
    return job;
}

static void set_for(Evidence *evidence, Job *job, const char *variable, const char *value)
{
    PUSH(evidence->arena, job->assignment.environment, {variable, value});
}

Job *job_for_all(Evidence *evidence)
{
    Job *job = new_job(evidence, evidence->supervisor.request->depth);
    job->manifests = loadable_drivers(evidence);
    job->stops_at_fault = true;
    // A layer that hides devices chooses among them by the display.
    FOR_EACH (layer, evidence->layers)
        job->assignment.keeps_display |= layer->hiding_variable != NULL;
    return job;
}

Job *layer_listing_job(Evidence *evidence, Job *all)
{
    Job *job = new_job(evidence, DEPTH_IDENTITY);
    job->stops_at_fault = true;
    job->assignment.layers = LAYERS_ALONE;
    all->assignment.layers = LAYERS_LEFT_OUT;
    return job;
}

Job *without_layers(Evidence *evidence, Job *job, const ImplicitLayer *except)
{
    FOR_EACH (layer, evidence->layers)
        if (layer != except)
            set_for(evidence, job, OR_ELSE(layer->forced_by, layer->off_switch),
                    layer->forced_by ? NULL : "1");
    return job;
}

Job *without_invalid_manifests(Evidence *evidence, Job *job)
{
    if (!first_invalid_manifest(evidence))
        return job;
    Names paths = {0};
    FOR_EACH (manifest, job->manifests)
        PUSH(evidence->arena, paths, (*manifest)->path);
    const char *list = join(evidence->arena, paths, os_list_separator);
    set_for(evidence, job, "VK_DRIVER_FILES", list);
    set_for(evidence, job, "VK_ICD_FILENAMES", list);
    return job;
}

// No variable turns the settings file off, but the loader can be made to look for it elsewhere.
static Job *without_layers_or_settings(Evidence *evidence, Job *job)
{
    static const char *const ROOTS[] = {"HOME", "XDG_CONFIG_HOME", "XDG_CONFIG_DIRS", "XDG_DATA_HOME",
                                        "XDG_DATA_DIRS"};
    for (size_t i = 0; evidence->settings.path && i < COUNT_OF(ROOTS); i++)
        set_for(evidence, job, ROOTS[i], "/dev/null");
    if (evidence->settings
            .picks_devices) { // then the loader ignores these filters, and without the file it would not
        set_for(evidence, job, "VK_LOADER_DRIVERS_SELECT", NULL);
        set_for(evidence, job, "VK_LOADER_DRIVERS_DISABLE", NULL);
    }
    return without_layers(evidence, job, NULL);
}

Job *job_for_one(Evidence *evidence, Manifest *manifest, Depth depth)
{
    Job *job = without_layers_or_settings(evidence, new_job(evidence, depth));
    job->sole_driver = manifest;
    job->assignment.is_one_driver = true;
    PUSH(evidence->arena, job->manifests, manifest);
    set_for(evidence, job, "VK_DRIVER_FILES", manifest->path);
    set_for(evidence, job, "VK_ICD_FILENAMES", manifest->path);
    // To sort devices the loader queries each one, so one bad device would take its neighbours with it.
    set_for(evidence, job, "VK_LOADER_DISABLE_SELECT", "1");
    return job;
}

Job *scanning_job(Evidence *evidence)
{
    Job *job = without_layers_or_settings(evidence, new_job(evidence, DEPTH_IDENTITY));
    job->assignment.only_scans = job->keeps_output = job->stops_at_fault = true;
    set_for(evidence, job, "VK_LOADER_DEBUG", "driver");
    set_for(evidence, job, "VK_LOADER_DRIVERS_SELECT", NULL);
    set_for(evidence, job, "VK_LOADER_DRIVERS_DISABLE", "*");
    return job;
}

// The loader logs the manifests that it found before it opens any: one on a line, after "DRIVER:" and spaces.
Names scanned_manifests(Arena *arena, const Job *job)
{
    static const char TAG[] = "DRIVER:";
    Names manifests = {0};
    bool is_in_list = false;
    FOR_EACH (line, job->output) {
        const char *tag = strstr(*line, TAG), *text = tag ? tag + strlen(TAG) : "";
        text += strspn(text, " ");
        is_in_list = is_in_list && os_is_absolute(text) && ends_with(text, ".json");
        if (is_in_list)
            PUSH(arena, manifests, text);
        is_in_list |= starts_with(text, "Found the following files:");
    }
    return manifests;
}

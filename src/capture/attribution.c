#include "capture/attribution.h"

#include "capture/job_kinds.h"
#include "capture/matching.h"

static void note_load(Manifest *manifest, const LibraryLoad *load)
{
    static const DriverStatus STATUSES[] = {[LOAD_LIBRARY_MISSING] = DRIVER_LIBRARY_MISSING,
                                            [LOAD_DEPENDENCY_MISSING] = DRIVER_DEPENDENCY_MISSING,
                                            [LOAD_OTHER_ARCHITECTURE] = DRIVER_OTHER_ARCHITECTURE,
                                            [LOAD_FAILED] = DRIVER_REFUSED};
    if (load->outcome == LOAD_SUCCEEDED) {
        manifest->loaded_file = load->detail;
    } else if (load->outcome < COUNT_OF(STATUSES)) {
        manifest->status = STATUSES[load->outcome];
        manifest->detail = load->detail;
    }
}

static void note_outcome_alone(Evidence *evidence, Manifest *manifest, const Job *job)
{
    const Fault *last =
        job->assignment.faults.count ? &job->assignment.faults.items[job->assignment.faults.count - 1] : NULL;
    bool made_instance = !equals(job->failed_command, "vkCreateInstance");
    // These are how drivers, through the loader, say that their hardware is not here.
    VkResult absence = made_instance ? VK_ERROR_INITIALIZATION_FAILED : VK_ERROR_INCOMPATIBLE_DRIVER;
    manifest->gave_error = job->failed_command && job->failed_result != absence;
    manifest->detail = NULL;
    if (job->devices.count) {
        manifest->status = DRIVER_HAS_DEVICES;
    } else if (last) {
        manifest->status = last->is_hang ? DRIVER_TIMED_OUT : DRIVER_CRASHED;
        manifest->detail = describe_fault(evidence->arena, last);
    } else if (manifest->gave_error ||
               (!made_instance && (!manifest->known || driver_misses_a_card(evidence, manifest)))) {
        manifest->status = DRIVER_REFUSED;
        manifest->detail = arena_printf(evidence->arena, "%s returned %s", job->failed_command,
                                        result_name(job->failed_result));
    } else if (job->is_complete && !job->start_failure) {
        manifest->status = DRIVER_NO_HARDWARE;
    }
}

void note_driver_statuses(Evidence *evidence, const Job *job)
{
    if (job->sole_driver)
        note_outcome_alone(evidence, job->sole_driver, job);
    FOR_EACH (manifest, job->manifests)
        FOR_EACH (load, job->loads)
            if (equals(load->manifest, (*manifest)->path))
                note_load(*manifest, load);
}

Jobs ask_each_alone(Evidence *evidence, Manifests manifests, Depth depth)
{
    Jobs jobs = {0};
    FOR_EACH (manifest, manifests)
        PUSH(evidence->arena, jobs, job_for_one(evidence, *manifest, depth));
    run_jobs(&evidence->supervisor, jobs);
    FOR_EACH (job, jobs)
        note_driver_statuses(evidence, *job);
    return jobs;
}

static size_t count_possible_owners(Manifests manifests, const FoundDevice *found)
{
    size_t count = 0;
    FOR_EACH (manifest, manifests)
        count += has_driver_id(found, (*manifest)->known);
    return count;
}

static bool may_devices_be_hidden(const Evidence *evidence)
{
    FOR_EACH (layer, evidence->layers)
        if (layer_may_hide_devices(layer))
            return true;
    return evidence->settings.picks_devices;
}

// Whether only a worker of its own can tell what this driver contributes.
static bool is_in_question(const Evidence *evidence, Manifests loadable, const Manifest *manifest)
{
    if (may_devices_be_hidden(evidence))
        return true;
    if (loadable.count == 1)
        return false;
    bool owns_any = false;
    FOR_EACH (found, evidence->devices) {
        size_t owners = count_possible_owners(loadable, found);
        if (owners == 0 || (owners > 1 && has_driver_id(found, manifest->known)))
            return true;
        owns_any |= has_driver_id(found, manifest->known);
    }
    return !manifest->known || (!owns_any && driver_misses_a_card(evidence, manifest));
}

static bool claim_device(Evidence *evidence, Draft *device, Manifest *manifest)
{
    FOR_EACH (found, evidence->devices)
        if (!found->manifest && is_same_device(found->device, device)) {
            found->manifest = manifest;
            return true;
        }
    return false;
}

// Gives a manifest the devices that have its driverID, without loading it alone. A device that two manifests
// could own goes to neither, and both stay untried.
static void infer_devices(Evidence *evidence, Manifest *manifest, Manifests loadable)
{
    bool is_only_driver = loadable.count == 1 && !evidence->together->unlisted_drivers.count;
    bool owns_any = false, is_in_doubt = false;
    FOR_EACH (found, evidence->devices) {
        size_t owners = count_possible_owners(loadable, found);
        bool may_own = has_driver_id(found, manifest->known);
        if (found->manifest)
            continue;
        if (is_only_driver || (may_own && owners == 1)) {
            found->manifest = manifest;
            owns_any = true;
        }
        is_in_doubt |= may_own || owners == 0;
    }
    if (manifest->status == DRIVER_UNTRIED && (owns_any || !is_in_doubt))
        manifest->status = owns_any ? DRIVER_HAS_DEVICES : DRIVER_NO_HARDWARE;
}

bool attribute_devices(Evidence *evidence, bool can_isolate)
{
    Manifests loadable = loadable_drivers(evidence), in_question = {0}, inferred = {0};
    FOR_EACH (manifest, loadable) {
        Manifests *list =
            can_isolate && is_in_question(evidence, loadable, *manifest) ? &in_question : &inferred;
        PUSH(evidence->arena, *list, *manifest);
    }
    Jobs jobs = ask_each_alone(evidence, in_question, DEPTH_IDENTITY);
    FOR_EACH (job, jobs) {
        if (driver_fault(*job))
            return false;
        FOR_EACH (device, (*job)->devices)
            if (!claim_device(evidence, *device, (*job)->sole_driver))
                return false;
    }
    FOR_EACH (manifest, inferred)
        infer_devices(evidence, *manifest, loadable);
    return true;
}

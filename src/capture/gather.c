// One worker asks all drivers together: it is fastest, and gives the order that programs see.
// Only if that goes wrong, or leaves a question open, are more workers started.
#include "capture/gather.h"

#include "base/strings.h"
#include "capture/attribution.h"
#include "capture/host/platform.h"
#include "capture/job_kinds.h"
#include "capture/matching.h"

// Older loaders take no notice of the drivers and devices in vk_loader_settings.json
// (https://github.com/KhronosGroup/Vulkan-Loader/pull/1695). That was still a branch at 1.4.316, and is in
// 1.4.321.
static bool loader_obeys_settings(Evidence *evidence)
{
    Job *scan = scanning_job(evidence);
    run_job(&evidence->supervisor, scan);
    const char *version = DRAFT_STRING(scan->instance, "apiVersion");
    return version && compare_naturally(version, "1.4.316") > 0;
}

static void find_loader_files(Evidence *evidence)
{
    evidence->layers = find_implicit_layers(evidence->arena);
    evidence->settings = find_loader_settings(evidence->arena);
    if (steers_drivers(&evidence->settings) && !loader_obeys_settings(evidence))
        evidence->settings = (LoaderSettings){0};
    evidence->manifests = find_drivers(evidence->arena, &evidence->settings);
}

static void adopt(Evidence *evidence, Jobs jobs)
{
    adopt_jobs(evidence, jobs);
    match_cards(evidence);
}

static void adopt_together(Evidence *evidence)
{
    const Job *together = evidence->together;
    note_driver_statuses(evidence, together);
    adopt(evidence, (Jobs){&evidence->together, 1, 1});
    evidence->has_loader = !together->no_loader && !together->start_failure;
}

static void inspect_card(Evidence *evidence, Card *card)
{
    if (host_platform.inspect_card)
        host_platform.inspect_card(evidence->arena, card, !has_hung(evidence->together));
}

static bool went_well(const Job *job)
{
    return job->is_complete && job->devices.count;
}

static bool may_lack_a_manifest(const Evidence *evidence)
{
    if (search_override(&evidence->settings))
        return false;
    FOR_EACH (card, evidence->cards)
        if (card_lacks_device(evidence, card))
            return true;
    return evidence->together->unlisted_drivers.count || !went_well(evidence->together);
}

// NixOS's loader searches /run/opengl-driver/share (https://github.com/NixOS/nixpkgs/pull/62869), and
// conda's and Homebrew's their own prefix.
static void learn_built_in_folders(Evidence *evidence)
{
    Job *scan = scanning_job(evidence);
    run_job(&evidence->supervisor, scan);
    Names paths = scanned_manifests(evidence->arena, scan);
    FOR_EACH (path, paths)
        if (add_driver(evidence->arena, &evidence->manifests, *path, &evidence->settings))
            evidence->together->unlisted_drivers.count = 0;
}

// Whether a worker that is told to load one driver would load only that.
static bool can_isolate(const Evidence *evidence)
{
    return !evidence->together->unlisted_drivers.count &&
           (!steers_drivers(&evidence->settings) || evidence->settings.can_be_escaped);
}

static void gather_without_isolation(Evidence *evidence)
{
    if (!evidence->together->is_complete && evidence->together->devices.count) {
        resume_job(&evidence->supervisor, evidence->together);
        adopt_together(evidence);
    }
    if (evidence->together->devices.count)
        attribute_devices(evidence, false);
}

static bool did_a_driver_alone_do_the_same(const Fault *fault, Jobs alone)
{
    FOR_EACH (job, alone)
        FOR_EACH (own, (*job)->assignment.faults)
            if (faults_are_alike(fault, own))
                return true;
    return false;
}

// `layer` may be NULL for none.
static Job *trial_of(Evidence *evidence, const ImplicitLayer *layer)
{
    return without_layers(evidence, without_invalid_manifests(evidence, job_for_all(evidence)), layer);
}

static void try_each_layer(Evidence *evidence)
{
    Jobs jobs = {0};
    FOR_EACH (layer, evidence->layers)
        PUSH(evidence->arena, jobs, trial_of(evidence, layer));
    evidence->layer_trials = jobs;
    evidence->control = evidence->together;
    if (jobs.count || first_invalid_manifest(evidence))
        evidence->control = *(Job **)PUSH(evidence->arena, jobs, trial_of(evidence, NULL));
    run_jobs(&evidence->supervisor, jobs);
}

static void gather_separately(Evidence *evidence)
{
    adopt(evidence,
          ask_each_alone(evidence, loadable_drivers(evidence), evidence->supervisor.request->depth));
    // After a driver's hang there is no time for trials.
    FOR_EACH (job, evidence->jobs)
        if (has_hung(*job))
            return;
    // These workers may have woken a card that the first never reached.
    FOR_EACH (card, evidence->cards)
        if (card->is_asleep && card->devices.count)
            inspect_card(evidence, card);
    const Fault *fault = driver_fault(evidence->together);
    if (fault ? !did_a_driver_alone_do_the_same(fault, evidence->jobs)
              : evidence->together->devices.count < evidence->devices.count)
        try_each_layer(evidence);
}

// A card in MIG mode that has no instance looks like one that NVIDIA's driver has lost.
static bool may_be_in_mig_mode(const Evidence *evidence, const Card *card)
{
    if (!equals(card->kernel_driver, "nvidia") || card->node_error || card->is_asleep ||
        !card_lacks_device(evidence, card))
        return false;
    FOR_EACH (manifest, evidence->manifests)
        if (is_loadable(*manifest) && manifest_serves(*manifest, card))
            return true;
    return false;
}

static void look_for_mig_mode(Evidence *evidence)
{
    bool is_in_question = false, has_time = !evidence->supervisor.deadline;
    FOR_EACH (card, evidence->cards)
        is_in_question |= may_be_in_mig_mode(evidence, card);
    if (is_in_question && has_time && host_platform.find_cards_in_mig_mode)
        host_platform.find_cards_in_mig_mode(evidence->arena, &evidence->cards,
                                             evidence->supervisor.request->timeout_seconds);
}

// What befell the lister counts as if one worker had done both jobs.
static void take_layers(Evidence *evidence, Job *together, Job *lister)
{
    together->assignment.layers = LAYERS_WITH_THE_REST;
    if (!together->is_complete)
        return;
    if (lister->start_failure) // a limit on processes or files may leave room for only one worker
        run_job(&evidence->supervisor, lister);
    together->is_complete = lister->is_complete;
    if (DRAFT_AT(lister->instance, "layers"))
        draft_set(evidence->drafts, together->instance, "layers",
                  yyjson_mut_val_mut_copy(evidence->drafts, DRAFT_AT(lister->instance, "layers")));
    FOR_EACH (problem, lister->problems)
        PUSH(evidence->arena, together->problems, *problem);
    FOR_EACH (fault, lister->assignment.faults)
        PUSH(evidence->arena, together->assignment.faults, *fault);
}

// Drivers take milliseconds to load, in which the host and the layers can be looked at.
static void ask_all_together(Evidence *evidence)
{
    Supervisor *supervisor = &evidence->supervisor;
    Job *jobs[2] = {evidence->together = job_for_all(evidence)};
    size_t count = 1;
    if (supervisor->request->depth == DEPTH_DEFAULT) // --full also asks each device about each layer
        jobs[count++] = layer_listing_job(evidence, evidence->together);
    for (size_t i = 0; i < count; i++)
        start_job(supervisor, jobs[i]);
    host_platform.describe_system(evidence->arena, &evidence->system);
    evidence->cards = host_platform.find_cards(evidence->arena);
    finish_started_jobs(supervisor, (Jobs){jobs, count, count});
    if (count > 1)
        take_layers(evidence, evidence->together, jobs[1]);
}

void gather_evidence(Evidence *evidence)
{
    find_loader_files(evidence);
    ask_all_together(evidence);
    adopt_together(evidence);
    FOR_EACH (card, evidence->cards)
        inspect_card(evidence, card);
    if (!evidence->has_loader)
        return;
    if (may_lack_a_manifest(evidence))
        learn_built_in_folders(evidence);
    if (!can_isolate(evidence) || !loadable_drivers(evidence).count)
        gather_without_isolation(evidence);
    else if (!went_well(evidence->together) || !attribute_devices(evidence, true))
        gather_separately(evidence);
    look_for_mig_mode(evidence);
}

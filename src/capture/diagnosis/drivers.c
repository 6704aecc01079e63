// The status of each driver, and what is odd about the machine's devices as a whole.

#include "base/files.h"
#include "base/strings.h"
#include "capture/survey.h"

static const char *const STATUS_NAMES[] = {
    [DRIVER_UNTRIED] = "not-tried",
    [DRIVER_HAS_DEVICES] = "has-devices",
    [DRIVER_NO_HARDWARE] = "no-hardware",
    [DRIVER_REFUSED] = "refused",
    [DRIVER_CRASHED] = "crashed",
    [DRIVER_TIMED_OUT] = "timed-out",
    [DRIVER_OTHER_ARCHITECTURE] = "other-architecture",
    [DRIVER_DISABLED] = "disabled",
    [DRIVER_INVALID_MANIFEST] = "invalid-manifest",
    [DRIVER_LIBRARY_MISSING] = "library-missing",
    [DRIVER_DEPENDENCY_MISSING] = "dependency-missing",
};

static void judge_load_error(Arena *arena, Manifest *manifest, const char *message)
{
    const char *not_found = strstr(message, ": cannot open shared object file: No such file");
    const char *missing = not_found ? arena_strndup(arena, message, (size_t)(not_found - message)) : NULL;
    bool is_itself = equals(missing, manifest->library);
    manifest->detail = missing ? missing : message;
    // The C library calls a file for another processor missing.
    if (strstr(message, "wrong ELF class") ||
        (is_itself && strchr(missing, '/') && os_can_access(missing, OS_EXISTS)))
        manifest->status = DRIVER_OTHER_ARCHITECTURE;
    else
        manifest->status = is_itself ? DRIVER_LIBRARY_MISSING
                           : missing ? DRIVER_DEPENDENCY_MISSING
                                     : DRIVER_REFUSED;
}

static void judge_alone(Survey *survey, Manifest *manifest, const Job *job)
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
        manifest->detail = describe_fault(survey->arena, last);
    } else if (manifest->gave_error ||
               (!made_instance && (!manifest->known || driver_misses_a_card(survey, manifest)))) {
        manifest->status = DRIVER_REFUSED;
        manifest->detail = arena_printf(survey->arena, "%s returned %s", job->failed_command,
                                        result_name(job->failed_result));
    } else if (job->is_complete) {
        manifest->status = DRIVER_NO_HARDWARE;
    }
}

void judge_drivers(Survey *survey, const Job *job)
{
    FOR_EACH (manifest, job->manifests) {
        if (!job->has_all_drivers)
            judge_alone(survey, *manifest, job);
        FOR_EACH (error, job->load_errors)
            if (equals(error->manifest, (*manifest)->path))
                judge_load_error(survey->arena, *manifest, error->message);
    }
}

const char *dependency_hint(const Manifest *manifest)
{
    static const char *const HINTS[][2] = {
        {"libEGL.so.1", "Install libegl1: NVIDIA's driver needs it, display or not."},
        {"libXext.so.6", "Install libxext6: the driver needs it, display or not."},
        {"libX11.so.6", "Install libx11-6: the driver needs it, display or not."},
    };
    for (size_t i = 0; manifest->status == DRIVER_DEPENDENCY_MISSING && i < COUNT_OF(HINTS); i++)
        if (equals(HINTS[i][0], manifest->detail))
            return HINTS[i][1];
    return NULL;
}

const char *describe_failure(Arena *arena, const Manifest *manifest)
{
    static const char *const WORDS[][2] = {
        [DRIVER_REFUSED] = {"refused to start: ", ""},
        [DRIVER_CRASHED] = {"", ""},
        [DRIVER_TIMED_OUT] = {"", ""},
        [DRIVER_INVALID_MANIFEST] = {"has a manifest that cannot be used: ", ""},
        [DRIVER_LIBRARY_MISSING] = {"cannot be loaded, because its library ", " is missing"},
        [DRIVER_DEPENDENCY_MISSING] = {"cannot be loaded, because it needs ", ", which is missing"},
    };
    const char *const *words = WORDS[manifest->status];
    return words[0] ? arena_printf(arena, "%s %s%s%s", file_name(manifest->path), words[0], manifest->detail,
                                   words[1])
                    : NULL;
}

static void report_driver_problem(Survey *survey, const Manifest *manifest)
{
    static const struct {
        DriverStatus status;
        ProblemKind kind;
    } KINDS[] = {{DRIVER_REFUSED, PROBLEM_DRIVER_REFUSED},
                 {DRIVER_INVALID_MANIFEST, PROBLEM_MANIFEST_INVALID},
                 {DRIVER_LIBRARY_MISSING, PROBLEM_LIBRARY_MISSING},
                 {DRIVER_DEPENDENCY_MISSING, PROBLEM_DEPENDENCY_MISSING}};
    for (size_t i = 0; i < COUNT_OF(KINDS); i++)
        if (KINDS[i].status == manifest->status && !manifest->is_blamed_for_card)
            add_problem(survey, manifest->gave_error ? PROBLEM_DRIVER_FAILED : KINDS[i].kind, manifest->path,
                        dependency_hint(manifest), "The driver %s.",
                        describe_failure(survey->arena, manifest));
}

static Draft *draft_driver(Survey *survey, const Manifest *manifest)
{
    DraftStore *drafts = survey->drafts;
    Draft *entry = yyjson_mut_obj(drafts);
    draft_set(drafts, entry, "manifest", draft_text(drafts, manifest->path));
    draft_set(drafts, entry, "library", draft_text(drafts, manifest->library));
    yyjson_mut_obj_add_str(drafts, entry, "status", STATUS_NAMES[manifest->status]);
    draft_set(drafts, entry, "detail", draft_text(drafts, manifest->detail));
    Draft *devices = yyjson_mut_obj_add_arr(drafts, entry, "devices");
    FOR_EACH (sighting, survey->sightings)
        if (sighting->manifest == manifest)
            yyjson_mut_arr_add_uint(drafts, devices, DRAFT_UINT(sighting->device, "index"));
    return entry;
}

// UUIDs collide, so they count only where there is no address, and never within one driver.
static bool is_same_gpu(const Sighting *first, const Sighting *second)
{
    Draft *left = DRAFT_AT(first->device, "summary"), *right = DRAFT_AT(second->device, "summary");
    bool have_addresses = DRAFT_STRING(left, "pciAddress") && DRAFT_STRING(right, "pciAddress");
    const char *key = have_addresses ? "pciAddress" : "uuid";
    return first->manifest != second->manifest && equals(DRAFT_STRING(left, key), DRAFT_STRING(right, key));
}

static void report_duplicates(Survey *survey)
{
    FOR_EACH (later, survey->sightings)
        for (const Sighting *earlier = survey->sightings.items; earlier < later; earlier++) {
            if (!earlier->manifest || !later->manifest || !is_same_gpu(earlier, later))
                continue;
            add_problem(survey, PROBLEM_DUPLICATE_DEVICE, later->manifest->path, NULL,
                        "Devices %td and %td are one GPU, seen through %s and through %s.",
                        earlier - survey->sightings.items, later - survey->sightings.items,
                        earlier->manifest->path, later->manifest->path);
            break;
        }
}

static void report_lack_of_gpus(Survey *survey, size_t unseen_cards)
{
    bool only_software = true;
    FOR_EACH (sighting, survey->sightings)
        only_software &= equals(DRAFT_STRING(sighting->device, "summary", "type"), "cpu");
    if (!only_software || !survey->has_loader)
        return;
    bool knows_bus = yyjson_mut_is_arr(DRAFT_AT(survey->report, "host", "pciGpus"));
    const char *why = unseen_cards ? ", though this machine has a GPU"
                      : knows_bus  ? ", and no GPU for it is on the PCI bus"
                                   : "";
    const char *filter = OR_ELSE(device_filter(), driver_filter()), *hint = NULL;
    if (unseen_cards)
        hint = "Fix the card's problem, which is listed beside this one.";
    else if (filter)
        hint = arena_printf(survey->arena, "%s limits what Vulkan sees. Check it, or unset it.", filter);
    if (survey->sightings.count)
        add_problem(survey, PROBLEM_SOFTWARE_ONLY, "devices", hint, "Vulkan has only a software renderer%s.",
                    why);
    else
        add_problem(survey, PROBLEM_NO_DEVICE, "devices", hint, "Vulkan has no device%s.", why);
}

void diagnose_drivers(Survey *survey)
{
    DraftStore *drafts = survey->drafts;
    size_t unseen_cards = survey->has_loader ? diagnose_cards(survey) : 0;
    Draft *entries = draft_set(drafts, survey->report, "drivers", yyjson_mut_arr(drafts));
    FOR_EACH (manifest, survey->manifests) {
        draft_append(entries, draft_driver(survey, *manifest));
        report_driver_problem(survey, *manifest);
    }
    FOR_EACH (sighting, survey->sightings)
        draft_set(drafts, sighting->device, "driverManifest",
                  draft_text(drafts, sighting->manifest ? sighting->manifest->path : NULL));
    report_duplicates(survey);
    report_lack_of_gpus(survey, unseen_cards);
}

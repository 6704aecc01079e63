// The report's `drivers`, and the problems of those that failed with no card to show for it.
#include "capture/diagnosis/advice.h"
#include "capture/diagnosis/judges.h"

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

static Draft *draft_driver(Evidence *evidence, const Manifest *manifest)
{
    DraftStore *drafts = evidence->drafts;
    Draft *entry = yyjson_mut_obj(drafts);
    draft_set(drafts, entry, "manifest", draft_text(drafts, manifest->path));
    draft_set(drafts, entry, "library", draft_text(drafts, manifest->library));
    yyjson_mut_obj_add_str(drafts, entry, "status", STATUS_NAMES[manifest->status]);
    draft_set(drafts, entry, "detail", draft_text(drafts, manifest->detail));
    Draft *devices = yyjson_mut_obj_add_arr(drafts, entry, "devices");
    FOR_EACH (found, evidence->devices)
        if (found->manifest == manifest)
            yyjson_mut_arr_add_uint(drafts, devices, DRAFT_UINT(found->device, "index"));
    return entry;
}

static void report_driver_problem(Evidence *evidence, const Manifest *manifest)
{
    static const struct {
        DriverStatus status;
        ProblemKind kind;
    } KINDS[] = {{DRIVER_REFUSED, PROBLEM_DRIVER_REFUSED},
                 {DRIVER_INVALID_MANIFEST, PROBLEM_MANIFEST_INVALID},
                 {DRIVER_LIBRARY_MISSING, PROBLEM_LIBRARY_MISSING},
                 {DRIVER_DEPENDENCY_MISSING, PROBLEM_DEPENDENCY_MISSING}};
    for (size_t i = 0; i < COUNT_OF(KINDS); i++)
        if (KINDS[i].status == manifest->status)
            add_problem(evidence, manifest->gave_error ? PROBLEM_DRIVER_FAILED : KINDS[i].kind,
                        manifest->path, advice_on_loading(evidence->arena, &evidence->system, manifest),
                        "The driver %s.", describe_failure(evidence->arena, manifest));
}

void diagnose_drivers(Evidence *evidence, Manifests blamed)
{
    DraftStore *drafts = evidence->drafts;
    Draft *entries = draft_set(drafts, evidence->report, "drivers", yyjson_mut_arr(drafts));
    FOR_EACH (manifest, evidence->manifests) {
        draft_append(entries, draft_driver(evidence, *manifest));
        bool is_told = false;
        FOR_EACH (other, blamed)
            is_told |= *other == *manifest;
        if (!is_told)
            report_driver_problem(evidence, *manifest);
    }
    FOR_EACH (found, evidence->devices)
        draft_set(drafts, found->device, "driverManifest",
                  draft_text(drafts, found->manifest ? found->manifest->path : NULL));
}

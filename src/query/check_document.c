#include "query/check_document.h"

#include "base/strings.h"
#include "model/gpus.h"
#include "query/document.h"
#include "query/profile_check.h"
#include "query/tally.h"

// Why a device has no say in the machine's verdict, or NULL if it has.
static const char *exclusion(Arena *arena, const MachineCheck *check, const PlacedDevice *placed)
{
    if (placed->hidden_by)
        return arena_printf(arena, "hidden from programs by %s", placed->hidden_by);
    return placed->is_software && !check->counts_software ? "software" : NULL;
}

// Gives its worst verdict, since one device has to meet every profile.
static Verdict add_results(Arena *arena, DraftStore *drafts, Draft *results, const MachineCheck *check,
                           const DeviceView *view, const char *excluded)
{
    Verdict worst = VERDICT_PASS;
    FOR_EACH (profile, check->profiles) {
        CheckResult result = check_device(arena, profile, view);
        worst = worse_verdict(worst, result.verdict);
        Draft *object = yyjson_mut_arr_add_obj(drafts, results);
        draft_set(drafts, object, "host", draft_text(drafts, check->host));
        document_name_device(drafts, object, view->device);
        static const char *const OF_DRIVER[] = {"driver", "driverVersion", "driverRelease", "apiVersion"};
        for (size_t i = 0; i < COUNT_OF(OF_DRIVER); i++)
            document_copy(drafts, object, OF_DRIVER[i], JSON_AT(view->device, "summary", OF_DRIVER[i]));
        yyjson_mut_obj_add_str(drafts, object, "profile", profile->name);
        draft_set(drafts, object, "label", draft_text(drafts, profile->label));
        draft_set(drafts, object, "file", draft_text(drafts, profile->file));
        yyjson_mut_obj_add_str(drafts, object, "verdict", verdict_name(result.verdict));
        draft_set(drafts, object, "unmet", draft_unmet_list(drafts, result.unmet));
        UnmetList optional =
            profile->expression ? (UnmetList){0} : unmet_optionals(arena, profile->vulkan_profile, view);
        draft_set(drafts, object, "optional", draft_unmet_list(drafts, optional));
        yyjson_mut_obj_add_bool(drafts, object, "counts", !excluded);
        draft_set(drafts, object, "notCounted", draft_text(drafts, excluded));
    }
    return worst;
}

typedef struct {
    Json *preferred;
    Verdict verdict;
} GpuVerdict;

typedef VECTOR(GpuVerdict) GpuVerdicts;

// A program can use a GPU through any of its drivers, so the best one speaks for it.
static void credit_gpu(Arena *arena, GpuVerdicts *gpus, Json *preferred, Verdict verdict)
{
    FOR_EACH (gpu, *gpus)
        if (gpu->preferred == preferred) {
            gpu->verdict = better_verdict(gpu->verdict, verdict);
            return;
        }
    PUSH(arena, *gpus, {preferred, verdict});
}

static const char *explain_without_gpu(Arena *arena, const GpuInventory *inventory)
{
    FOR_EACH (placed, inventory->devices)
        if (placed->hidden_by && !placed->is_software)
            return arena_printf(arena, "programs see no GPU, because of %s", placed->hidden_by);
    return inventory->devices.count
               ? "there is only a software renderer, which counts only when --device names it"
               : "there is no Vulkan device";
}

static const char *explain(Arena *arena, const MachineTally *tally, const GpuInventory *inventory)
{
    static const char *const EXPLANATIONS[2][VERDICT_FAIL + 1] = {
        {"a device meets every requirement", "it cannot be told whether a device meets every requirement",
         "no GPU meets every requirement"},
        {"each GPU meets every requirement", "it cannot be told whether each GPU meets every requirement",
         "not every GPU meets every requirement"},
    };
    Verdict verdict = machine_verdict(tally);
    const char *text = EXPLANATIONS[tally->every_device][verdict];
    FOR_EACH (missing, inventory->missing_cards)
        if (tally->every_device && verdict == VERDICT_UNKNOWN && missing->state == CARD_BROKEN)
            return arena_printf(arena, "%s: the card at %s has no Vulkan device", text,
                                OR_ELSE(JSON_STRING(missing->card, "address"), "an unknown address"));
    FOR_EACH (placed, inventory->devices)
        if (!tally->every_device && verdict == VERDICT_FAIL && placed->hidden_by && !placed->is_software)
            return arena_printf(arena, "%s, of those that %s leaves to programs", text, placed->hidden_by);
    return text;
}

Json *check_document(Arena *arena, MachineCheck check, Verdict *verdict)
{
    DraftStore *drafts = draft_store_new(arena);
    Draft *document = yyjson_mut_obj(drafts), *results = yyjson_mut_arr(drafts);
    GpuInventory inventory = gpu_inventory(arena, check.report);
    GpuVerdicts gpus = {0};
    FOR_EACH (placed, inventory.devices) {
        const DeviceView *view = view_device(arena, check.report, placed->device);
        const char *excluded = exclusion(arena, &check, placed);
        Verdict own = add_results(arena, drafts, results, &check, view, excluded);
        if (!excluded)
            credit_gpu(arena, &gpus, placed->preferred, own);
    }
    Draft *problems = yyjson_mut_arr(drafts);
    document_add_errors(drafts, problems, check.report);
    MachineTally tally = {check.every_device,
                          .is_incomplete = yyjson_mut_arr_size(problems) || inventory.broken_count,
                          .lacks_devices = lacks_devices(check.report)};
    FOR_EACH (gpu, gpus)
        tally.counts[gpu->verdict]++;
    *verdict = machine_verdict(&tally);
    draft_set(drafts, document, "host", draft_text(drafts, check.host));
    yyjson_mut_obj_add_str(drafts, document, "verdict", verdict_name(*verdict));
    draft_set(drafts, document, "explanation",
              draft_text(drafts, gpus.count || tally.lacks_devices ? explain(arena, &tally, &inventory)
                                                                   : explain_without_gpu(arena, &inventory)));
    draft_set(drafts, document, "results", results);
    draft_set(drafts, document, "problems", problems);
    return json_from_draft(arena, document);
}

#include "query/pick.h"

#include "base/strings.h"
#include "model/ranking.h"
#include "query/document.h"

// Whether it says `type=cpu` somewhere, and not under a `not`. That only a software renderer passes is not
// enough.
static bool asks_for_software(const Expression *expression)
{
    if (!expression || expression->kind == EXPRESSION_NOT || expression->kind == EXPRESSION_ROW)
        return false;
    FOR_EACH (operand, expression->operands)
        if (asks_for_software(*operand))
            return true;
    const Criterion *criterion = &expression->criterion;
    return criterion->comparator && criterion->comparator->accepted == ORDER_EQUAL &&
           equals(expression->lookup->path, "summary.type") && equals_in_any_case(criterion->text, "cpu");
}

static CheckResult check_all(Arena *arena, Profiles profiles, const DeviceView *view)
{
    CheckResult all = {VERDICT_PASS};
    FOR_EACH (profile, profiles) {
        CheckResult own = check_device(arena, profile, view);
        all.verdict = worse_verdict(all.verdict, own.verdict);
        FOR_EACH (unmet, own.unmet)
            PUSH(arena, all.unmet, *unmet);
    }
    return all;
}

// NULL if it could be picked.
static const char *why_out(Arena *arena, const PlacedDevice *placed, Verdict verdict,
                           bool is_unasked_software)
{
    const char *unusable = why_unusable(arena, placed);
    if (unusable)
        return unusable;
    if (is_unasked_software)
        return "it is a software renderer, which is picked only with --device or --require type=cpu";
    if (verdict == VERDICT_PASS)
        return NULL;
    return verdict == VERDICT_FAIL ? "it does not meet the requirements"
                                   : "it cannot be told whether it meets the requirements";
}

static Draft *draft_candidate(DraftStore *drafts, Json *device, const CheckResult *result, const char *reason)
{
    static const char *const FROM_SUMMARY[] = {"type", "driver",      "pciAddress",
                                               "uuid", "memoryBytes", "freeBytes"};
    Draft *entry = yyjson_mut_obj(drafts);
    document_name_device(drafts, entry, device);
    for (size_t i = 0; i < COUNT_OF(FROM_SUMMARY); i++)
        document_copy(drafts, entry, FROM_SUMMARY[i], JSON_AT(device, "summary", FROM_SUMMARY[i]));
    yyjson_mut_obj_add_bool(drafts, entry, "picked", !reason);
    draft_set(drafts, entry, "reason", draft_text(drafts, reason));
    yyjson_mut_obj_add_str(drafts, entry, "verdict", verdict_name(result->verdict));
    draft_set(drafts, entry, "unmet", draft_unmet_list(drafts, result->unmet));
    return entry;
}

// Adds every device to `candidates`, the best first.
static const PlacedDevice *choose(Arena *arena, DraftStore *drafts, const PickRequest *request,
                                  const GpuInventory *inventory, Draft *candidates)
{
    bool takes_software = request->is_narrowed;
    FOR_EACH (profile, request->profiles)
        takes_software |= asks_for_software(profile->expression);
    RankedDevices ranked = rank_devices(arena, inventory);
    const PlacedDevice *picked = NULL;
    FOR_EACH (placed, ranked) {
        const DeviceView *view = view_device(arena, request->report, (*placed)->device);
        CheckResult result = check_all(arena, request->profiles, view);
        const char *reason =
            why_out(arena, *placed, result.verdict, !takes_software && (*placed)->is_software);
        if (!reason && picked)
            reason = why_ranked_after(arena, *placed, picked);
        picked = reason ? picked : *placed;
        draft_append(candidates, draft_candidate(drafts, view->device, &result, reason));
    }
    return picked;
}

PickAnswer answer_pick(Arena *arena, PickRequest request)
{
    DraftStore *drafts = draft_store_new(arena);
    Draft *document = yyjson_mut_obj(drafts), *candidates = yyjson_mut_arr(drafts);
    GpuInventory inventory = gpu_inventory(arena, request.report);
    const PlacedDevice *picked = choose(arena, drafts, &request, &inventory, candidates);
    Steering steering =
        picked ? steer_to(arena, request.report, &inventory, picked, request.is_narrowed) : (Steering){0};
    Json *device = picked ? picked->device : NULL;
    draft_set(drafts, document, "host", draft_text(drafts, request.host));
    document_name_device(drafts, document, device);
    Draft *variables = yyjson_mut_obj_add_obj(drafts, document, "environment");
    FOR_EACH (variable, steering.variables)
        draft_set(drafts, variables, variable->name, draft_text(drafts, variable->value));
    draft_set(drafts, document, "caveat", draft_text(drafts, steering.caveat));
    draft_set(drafts, document, "candidates", candidates);
    document_add_errors(drafts, yyjson_mut_obj_add_arr(drafts, document, "problems"), request.report);
    return (PickAnswer){json_from_draft(arena, document), device, steering.caveat};
}

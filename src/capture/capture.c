#include "capture/capture.h"

#include "capture/diagnosis/diagnosis.h"
#include "capture/gather.h"
#include "capture/probing.h"
#include "model/report.h"
#include "os/os.h"

Json *capture_report(Arena *arena, const CaptureRequest *request, Error *error)
{
    DraftStore *drafts = draft_store_new(arena);
    Draft *report = report_draft(drafts);
    Draft *source = draft_set(drafts, report, "source", yyjson_mut_obj(drafts));
    yyjson_mut_obj_add_str(drafts, source, "format", "capsdump");
    yyjson_mut_obj_add_str(drafts, source, "depth", request->depth == DEPTH_FULL ? "full" : "default");

    Evidence evidence = {
        {arena, drafts, request, os_seconds(), .scratch = arena_child(arena)}, arena, drafts, report};
    gather_evidence(&evidence);
    draft_host(arena, drafts, report, &evidence.system);
    draft_cards(drafts, DRAFT_AT(report, "host"), &evidence.cards);
    diagnose(&evidence);
    bool found =
        !request->device_selector || report_select_devices(arena, report, request->device_selector, error);
    if (found)
        probe_devices(&evidence);
    arena_release(evidence.supervisor.scratch);
    draft_settle(drafts, report);
    return found ? json_view_of_draft(arena, report) : NULL;
}

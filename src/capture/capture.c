#include "capture/capture.h"

#include "base/strings.h"
#include "capture/host/system.h"
#include "capture/survey.h"
#include "model/report.h"
#include "os/os.h"

Draft *add_problem(Survey *survey, ProblemKind kind, const char *where, const char *hint, const char *format,
                   ...)
{
    va_list values;
    va_start(values, format);
    const char *message = arena_vprintf(survey->arena, format, values);
    va_end(values);
    return draft_append(DRAFT_AT(survey->report, "problems"),
                        draft_problem(survey->drafts, kind, where, message, hint));
}

static void put_worst_first(Arena *arena, Draft *list)
{
    static const char *const SEVERITIES[] = {"error", "warning", "note"};
    DraftList problems = draft_take_items(arena, list);
    for (size_t i = 0; i < COUNT_OF(SEVERITIES); i++)
        FOR_EACH (problem, problems)
            if (equals(DRAFT_STRING(*problem, "severity"), SEVERITIES[i]))
                draft_append(list, *problem);
}

static Draft *draft_report(Arena *arena, const CaptureRequest *request, Error *error)
{
    DraftStore *drafts = draft_store_new(arena);
    Draft *report = report_draft(drafts);
    Draft *source = draft_set(drafts, report, "source", yyjson_mut_obj(drafts));
    yyjson_mut_obj_add_str(drafts, source, "format", "capsdump");
    yyjson_mut_obj_add_str(drafts, source, "depth", request->depth == DEPTH_FULL ? "full" : "default");
    describe_host(arena, drafts, report);

    Survey survey = {{arena, drafts, request, os_seconds(), .scratch = arena_child(arena)},
                     arena,
                     drafts,
                     report,
                     find_drivers(arena),
                     find_implicit_layers(arena),
                     find_cards(arena, drafts, DRAFT_AT(report, "host"))};
    gather_devices(&survey);
    diagnose_drivers(&survey);
    put_worst_first(arena, DRAFT_AT(report, "problems"));
    bool found =
        !request->device_selector || report_select_devices(arena, report, request->device_selector, error);
    if (found)
        probe_devices(&survey);
    return found ? report : NULL;
}

Json *capture_report(Arena *arena, const CaptureRequest *request, Error *error)
{
    Arena *workings = arena_child(arena);
    Draft *draft = draft_report(workings, request, error);
    char *text = draft ? draft_to_text(arena, draft) : NULL;
    arena_release(workings);
    return text ? json_parse_in_place(arena, text) : NULL;
}

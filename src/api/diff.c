#include "api/command.h"
#include "api/report.h"
#include "formats/json_file.h"
#include "query/diff_document.h"
#include "query_renderers.h"

// A file's name is often its host's, so with --anonymous the side goes by `role`.
static bool describe_side(Run *run, const capsdump_report *report, const char *role, DiffSide *side)
{
    if (!report)
        return fail(run->error, "capsdump diff needs two reports");
    const char *path = OR_ELSE(report->path, report->is_live ? "live" : "-");
    side->file = run->options->anonymous && !report->is_live ? role : file_label(path);
    side->report = narrow_held_report(run->arena, run->options, report, run->error);
    return side->report;
}

static bool run_diff(Run *run)
{
    DiffSide before = {0}, after = {0};
    if (!describe_side(run, run->report, "before", &before) ||
        !describe_side(run, run->other_report, "after", &after))
        return false;
    run->document = diff_document(run->arena, before, after, run->options->all);
    run->status = yyjson_arr_size(JSON_AT(run->document, "changes"))    ? CAPSDUMP_NO
                  : yyjson_arr_size(JSON_AT(run->document, "problems")) ? CAPSDUMP_INCOMPLETE
                                                                        : CAPSDUMP_OK;
    if (report_status(before.report) == CAPSDUMP_NO_DEVICE ||
        report_status(after.report) == CAPSDUMP_NO_DEVICE)
        run->status = CAPSDUMP_NO_DEVICE;
    return true;
}

capsdump_status capsdump_diff(const capsdump_report *before, const capsdump_report *after,
                              const capsdump_options *options, capsdump_result **result)
{
    static const Command DIFF = {
        "capsdump diff",
        run_diff,
        {[FORMAT_SUMMARY] = render_diff_summary,
         [FORMAT_TEXT] = render_diff_text,
         [FORMAT_JSON] = render_json,
         [FORMAT_HTML] = render_diff_page},
    };
    return run_command(&DIFF, &(Run){.options = options, .report = before, .other_report = after}, result);
}

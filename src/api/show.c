// The report itself, in each format.
#include "api/command.h"
#include "api/report.h"
#include "formats/load.h"
#include "formats/profile_export.h"
#include "query/table.h"
#include "report_renderers.h"
#include "rows.h"

static Json *export_profile(Run *run, Json *report)
{
    const DeviceView *view = first_gpu(run->arena, report);
    if (yyjson_arr_size(JSON_AT(report, "devices")) > 1)
        tell_user(run->arena, run->options,
                  arena_printf(run->arena, "a profile describes one device, here %s; --device picks another",
                               OR_ELSE(JSON_STRING(view->device, "summary", "name"), "device")));
    return device_profile(run->arena, view);
}

static const char *host_for_rows(const Run *run, Json *report)
{
    return run->options->anonymous ? NULL : report_host_name(run->arena, report, report_path(run));
}

static bool run_show(Run *run)
{
    const Options *options = run->options;
    Json *report =
        obtain_report(run, options->format == FORMAT_SUMMARY ||
                               (wants_rows(options) && are_basic_names(run->arena, options->columns)));
    if (!report)
        return false;
    run->status = report_status(report);
    run->document = wants_rows(options) ? report_rows(run->arena, report, host_for_rows(run, report),
                                                      options->columns, run->error)
                    : options->format == FORMAT_PROFILE ? export_profile(run, report)
                                                        : report;
    return run->document;
}

capsdump_status capsdump_show(const capsdump_report *report, const capsdump_options *options,
                              capsdump_result **result)
{
    static const Command SHOW = {
        "capsdump",
        run_show,
        {
            [FORMAT_SUMMARY] = render_summary,
            [FORMAT_TEXT] = render_text,
            [FORMAT_JSON] = render_json,
            [FORMAT_HTML] = render_report_page,
            [FORMAT_PROFILE] = render_json,
            [FORMAT_CSV] = render_csv,
            [FORMAT_NDJSON] = render_ndjson,
            [FORMAT_PROMETHEUS] = render_prometheus,
            [FORMAT_LABELS] = render_labels,
        },
    };
    return run_command(&SHOW, &(Run){.options = options, .report = report}, result);
}

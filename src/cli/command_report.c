#include "cli/command.h"
#include "formats/profile_export.h"
#include "query/table.h"
#include "report_renderers.h"
#include "rows.h"

static Json *export_profile(Arena *arena, Json *report)
{
    const DeviceView *view = first_gpu(arena, report);
    if (yyjson_arr_size(JSON_AT(report, "devices")) > 1)
        complain(arena, arena_printf(arena, "a profile describes one device, here %s; --device picks another",
                                     JSON_STRING(view->device, "summary", "name") ?: "device"));
    return device_profile(arena, view);
}

static bool run_report(Arena *arena, const Options *options, Outcome *outcome, Error *error)
{
    Json *report = obtain_report(arena, options, options->from, error);
    if (!report)
        return false;
    *outcome = (Outcome){report, report_status(report)};
    if (wants_rows(options))
        outcome->document = report_rows(arena, report, options->from, options->columns, error);
    else if (options->format == FORMAT_PROFILE)
        outcome->document = export_profile(arena, report);
    return outcome->document;
}

const Command REPORT_COMMAND = {
    .accepts = "device from full probe anonymous timeout column",
    .run = run_report,
    .renderers =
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

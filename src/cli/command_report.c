#include "cli/command.h"
#include "report_renderers.h"

static bool run_report(Arena *arena, const Options *options, Outcome *outcome, Error *error)
{
    outcome->document = obtain_report(arena, options, options->from, error);
    outcome->status = report_status(outcome->document);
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
            [FORMAT_PROMETHEUS] = render_prometheus,
            [FORMAT_LABELS] = render_labels,
        },
};

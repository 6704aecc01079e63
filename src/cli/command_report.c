#include "cli/command.h"
#include "profile.h"
#include "report_renderers.h"
#include "rows.h"

static bool run_report(Arena *arena, const Options *options, Outcome *outcome, Error *error)
{
    outcome->document = obtain_report(arena, options, options->from, error);
    outcome->status = report_status(outcome->document);
    if (outcome->document && wants_rows(options))
        outcome->document = report_rows(arena, outcome->document, options->from, options->columns, error);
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
            [FORMAT_PROFILE] = render_profile,
            [FORMAT_CSV] = render_csv,
            [FORMAT_NDJSON] = render_ndjson,
            [FORMAT_PROMETHEUS] = render_prometheus,
            [FORMAT_LABELS] = render_labels,
        },
};

#include <unistd.h>

#include "base/clock.h"
#include "cli/command.h"
#include "fleet/audit/fleet.h"
#include "fleet_output.h"
#include "query/table.h"
#include "rows.h"

// One line that rewrites itself four times a second. A run of under half a second shows nothing.
static void show_progress(const char *activity, size_t done, size_t total)
{
    static double next_time;
    static bool is_shown;
    double now = monotonic_seconds();
    next_time = next_time ?: now + 0.5;
    if (done == total && is_shown) {
        fputs("\r\033[K", stderr);
        is_shown = false;
    } else if (done < total && now >= next_time) {
        fprintf(stderr, "\r\033[K%s: %zu of %zu", activity, done, total);
        is_shown = true;
        next_time = now + 0.25;
    }
}

static bool has_requirements(const Options *options)
{
    return options->against.count || options->requirements.count;
}

static bool check_options(Arena *arena, const Options *options, Error *error)
{
    if (options->baselines.count && (wants_rows(options) || options->format == FORMAT_PROFILE))
        return fail(error, "--baseline goes with text, --json or --html");
    if (has_requirements(options) && options->format == FORMAT_PROFILE)
        return fail(error, "--against and --require cannot go with --format profile");
    if (options->profiles.count && !options->against.count)
        return fail(error, "--profile names a profile in the files of --against");
    if (options->every_device && !has_requirements(options))
        return fail(error, "--every-device goes with --against or --require");
    // A misspelt column should not wait for the whole fleet to be read.
    return columns_resolve(arena, options->columns, NULL, &(Columns){0}, error);
}

static Json *answer(Arena *arena, Fleet *fleet, const Options *options, Error *error)
{
    if (!wants_rows(options) && options->format != FORMAT_PROFILE)
        return fleet_audit(fleet, options->format == FORMAT_HTML);
    Names omissions = fleet_omissions(fleet);
    FOR_EACH (omission, omissions)
        complain(arena, *omission);
    return wants_rows(options) ? fleet_rows(fleet, options->columns, error)
                               : fleet_common_ground(fleet, error);
}

static bool run_fleet(Arena *arena, const Options *options, Outcome *outcome, Error *error)
{
    FleetRequest request = {options->arguments, options->baselines, .every_device = options->every_device,
                            .progress = isatty(STDERR_FILENO) ? show_progress : NULL};
    RequirementSources sources = {options->against, options->profiles, options->requirements};
    if (!check_options(arena, options, error) ||
        (has_requirements(options) && !load_requirements(arena, sources, &request.profiles, error)))
        return false;
    bool summaries_only = wants_rows(options) && !options->columns.count && !has_requirements(options);
    Fleet *fleet = fleet_load(arena, &request, summaries_only, error);
    Json *document = fleet ? answer(arena, fleet, options, error) : NULL;
    if (document)
        *outcome = (Outcome){document, verdict_status(fleet_verdict(fleet))};
    return document;
}

const Command FLEET_COMMAND = {
    .name = "fleet",
    .accepts = "against profile require every-device baseline column",
    .fewest_arguments = 1,
    .most_arguments = SIZE_MAX,
    .run = run_fleet,
    .renderers =
        {
            [FORMAT_SUMMARY] = render_fleet_summary,
            [FORMAT_TEXT] = render_fleet_text,
            [FORMAT_JSON] = render_fleet_json,
            [FORMAT_HTML] = render_fleet_page,
            [FORMAT_PROFILE] = render_json,
            [FORMAT_CSV] = render_csv,
            [FORMAT_NDJSON] = render_ndjson,
        },
};

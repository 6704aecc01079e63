// `capsdump fleet`.
#include "api/command.h"
#include "fleet/audit/fleet.h"
#include "fleet_output.h"
#include "query/table.h"
#include "rows.h"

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

static Json *answer(Run *run, Fleet *fleet)
{
    const Options *options = run->options;
    if (!wants_rows(options) && options->format != FORMAT_PROFILE)
        return fleet_audit(fleet, options->format == FORMAT_HTML);
    Names omissions = fleet_omissions(fleet);
    FOR_EACH (omission, omissions)
        tell_user(run->arena, options, *omission);
    return wants_rows(options) ? fleet_rows(fleet, options->columns, run->error)
                               : fleet_common_ground(fleet, run->error);
}

static bool run_audit(Run *run)
{
    const Options *options = run->options;
    FleetRequest request = {run->arguments, options->baselines, .every_device = options->every_device,
                            .progress = options->progress};
    RequirementSources sources = {options->against, options->profiles, options->requirements};
    if (!check_options(run->arena, options, run->error) ||
        (has_requirements(options) && !load_requirements(run->arena, sources, &request.profiles, run->error)))
        return false;
    add_input_files(run, run->arguments);
    add_input_files(run, options->against);
    add_input_files(run, options->baselines);

    bool summaries_only = wants_rows(options) && !options->columns.count && !has_requirements(options);
    Fleet *fleet = fleet_load(run->arena, &request, summaries_only, run->error);
    if (!fleet || !(run->document = answer(run, fleet)))
        return false;
    run->status = verdict_status(fleet_verdict(fleet));
    return true;
}

capsdump_status capsdump_audit(const char *const *paths, size_t path_count, const capsdump_options *options,
                               capsdump_result **result)
{
    static const Command AUDIT = {
        "capsdump fleet",
        run_audit,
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
    return run_command(&AUDIT, &(Run){.options = options, .arguments = host_names(paths, path_count)},
                       result);
}

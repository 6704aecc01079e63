// `capsdump fleet`.
#include <time.h>

#include "api/command.h"
#include "base/strings.h"
#include "fleet/audit/fleet.h"
#include "fleet_output.h"
#include "model/anonymise.h"
#include "query/table.h"
#include "rows.h"

static bool has_requirements(const Options *options)
{
    return options->against.count || options->requirements.count;
}

// The other formats describe the fleet, and look for no findings.
static bool wants_findings(const Options *options)
{
    return !wants_rows(options) && options->format != FORMAT_PROFILE && options->format != FORMAT_POLICY;
}

static bool check_options(const Options *options, Error *error)
{
    const char *for_findings = options->baselines.count ? "baseline"
                               : options->policy        ? "policy"
                               : options->fail_on       ? "fail-on"
                                                        : NULL;
    if (for_findings && !wants_findings(options))
        return fail(error, "--%s goes with a format that shows findings, not with %s", for_findings,
                    format_name(options->format));
    if (has_requirements(options) && !wants_findings(options) && !wants_rows(options))
        return fail(error, "--against and --require cannot go with --format %s",
                    format_name(options->format));
    if (options->profiles.count && !options->against.count)
        return fail(error, "--profile names a profile in the files of --against");
    if (options->every_device && !has_requirements(options) && !options->policy)
        return fail(error, "--every-device goes with --against, --require or --policy");
    return !options->fail_on || finding_severity_named(options->fail_on) ||
           fail(error, "--fail-on takes error, warning or note, not `%s`", options->fail_on);
}

static bool read_policy(Run *run, FleetRequest *request)
{
    if (load_policy(run->arena, run->options->policy, request->now, &request->policy, run->error))
        return true;
    // What an error quotes of a policy is often a host's name.
    const char *message = run->error->message, *path = run->options->policy;
    const char *quotation = strchr(message + (starts_with(message, path) ? strlen(path) : 0), '`');
    if (run->options->anonymous && quotation)
        fail(run->error, "%.*s" LEFT_OUT, (int)(quotation - message), message);
    return false;
}

static bool make_request(Run *run, FleetRequest *request)
{
    const Options *options = run->options;
    *request =
        (FleetRequest){run->arguments,
                       options->baselines,
                       .fail_on = options->fail_on ? finding_severity_named(options->fail_on) : FINDING_NOTE,
                       .every_device = options->every_device,
                       .is_anonymous = options->anonymous,
                       .now = time(NULL),
                       .progress = options->progress};
    RequirementSources sources = {options->against, options->profiles, options->requirements};
    add_input_files(run, options->against);
    add_input_files(run, host_names(&options->policy, options->policy != NULL));
    return (!has_requirements(options) ||
            load_requirements(run->arena, sources, &request->profiles, run->error)) &&
           (!options->policy || read_policy(run, request));
}

// Rows need only what their columns and requirements name, which is much faster to read.
static unsigned sections_needed(const Options *options, Columns columns, Profiles profiles)
{
    unsigned reads = wants_rows(options) ? READS_SUMMARY : READS_ALL;
    if (columns.lookups.count || profiles.count) // for the API version
        reads |= READS_PROPERTIES;
    FOR_EACH (lookup, columns.lookups)
        reads |= lookup_footprint(*lookup).reads;
    FOR_EACH (profile, profiles)
        reads |= profile_footprint(profile).reads;
    return reads;
}

static Json *answer(Run *run, Fleet *fleet)
{
    const Options *options = run->options;
    if (!wants_findings(options) || options->format == FORMAT_HOSTS) {
        Names omissions = fleet_omissions(fleet);
        FOR_EACH (omission, omissions)
            tell_user(run->arena, options, *omission);
    }
    if (wants_findings(options))
        return fleet_audit(fleet, options->format == FORMAT_HTML);
    if (wants_rows(options))
        return fleet_rows(fleet, options->columns, run->error);
    return options->format == FORMAT_POLICY ? fleet_starting_policy(fleet)
                                            : fleet_common_ground(fleet, run->error);
}

static bool run_audit(Run *run)
{
    FleetRequest request;
    Columns columns = {0}; // a misspelt one should not wait for the whole fleet to be read
    if (!check_options(run->options, run->error) || !make_request(run, &request) ||
        !columns_resolve(run->arena, run->options->columns, NULL, &columns, run->error))
        return false;
    Fleet *fleet = fleet_load(run->arena, &request, sections_needed(run->options, columns, request.profiles),
                              run->error);
    if (!fleet || !(run->document = answer(run, fleet)))
        return false;
    add_input_files(run, fleet_files(fleet));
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
            [FORMAT_PROMETHEUS] = render_fleet_metrics,
            [FORMAT_POLICY] = render_json,
            [FORMAT_JUNIT] = render_fleet_junit,
            [FORMAT_HOSTS] = render_fleet_hosts,
        },
        .reads_many = true,
    };
    return run_command(&AUDIT, &(Run){.options = options, .arguments = host_names(paths, path_count)},
                       result);
}

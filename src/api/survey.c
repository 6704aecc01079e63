// `capsdump survey`.
#include "fleet/survey/survey.h"
#include "api/command.h"
#include "base/strings.h"
#include "survey_renderers.h"

static const double DEFAULT_SHARE = 95;

static bool has_question(const Options *options)
{
    return options->shown.count || options->against.count || options->requirements.count;
}

static bool check_options(const Options *options, Error *error)
{
    if (options->count && !equals(options->count, "models") && !equals(options->count, "reports"))
        return fail(error, "--count takes models or reports, not `%s`", options->count);
    if (options->profiles.count && !options->against.count)
        return fail(error, "--profile names a profile in the files of --against");
    if (options->share && options->format != FORMAT_PROFILE)
        return fail(error, "--share goes with --format profile");
    if (options->format == FORMAT_PROFILE && (has_question(options) || options->by))
        return fail(error, "--format profile cannot go with --show, --require, --against or --by; --where "
                           "chooses its devices");
    return true;
}

static bool parse_share(const char *text, double *percent, Error *error)
{
    char *end = NULL;
    *percent = text ? strtod(text, &end) : DEFAULT_SHARE;
    return (*percent > 0 && *percent <= 100 && (!end || !*end || equals(end, "%"))) ||
           fail(error, "--share takes a percentage above 0 and up to 100, such as 95, not `%s`", text);
}

static SurveyScope scope_of(const Options *options)
{
    return options->format == FORMAT_HTML                  ? SURVEY_PAGE
           : wants_rows(options) && !has_question(options) ? SURVEY_EVERYTHING
                                                           : SURVEY_AS_ASKED;
}

static bool run_survey(Run *run)
{
    const Options *options = run->options;
    SurveyRequest request = {run->arguments,
                             options->shown,
                             options->where,
                             options->by,
                             .required = options->requirements,
                             .counts_reports = equals(options->count, "reports"),
                             .is_anonymous = options->anonymous,
                             .scope = scope_of(options),
                             .progress = options->progress};
    RequirementSources sources = {options->against, options->profiles, options->requirements};
    double percent;
    if (!check_options(options, run->error) || !parse_share(options->share, &percent, run->error) ||
        ((sources.files.count || sources.expressions.count) &&
         !load_requirements(run->arena, sources, &request.profiles, run->error)))
        return false;
    SurveyResult result;
    if (!(options->format == FORMAT_PROFILE
              ? survey_profile(run->arena, &request, percent, &result, run->error)
              : survey_devices(run->arena, &request, &result, run->error)))
        return false;
    add_input_files(run, options->against);
    add_input_files(run, result.files);
    FOR_EACH (remark, result.remarks)
        tell_user(run->arena, options, *remark);
    run->document = result.document;
    run->status = result.has_skipped ? CAPSDUMP_INCOMPLETE : CAPSDUMP_OK;
    return true;
}

capsdump_status capsdump_survey(const char *const *paths, size_t path_count, const capsdump_options *options,
                                capsdump_result **result)
{
    static const Command SURVEY = {
        "capsdump survey",
        run_survey,
        {
            [FORMAT_SUMMARY] = render_survey_summary,
            [FORMAT_TEXT] = render_survey_text,
            [FORMAT_JSON] = render_json,
            [FORMAT_HTML] = render_survey_page,
            [FORMAT_PROFILE] = render_json,
            [FORMAT_CSV] = render_survey_csv,
            [FORMAT_NDJSON] = render_survey_ndjson,
        },
        .reads_many = true,
    };
    return run_command(&SURVEY, &(Run){.options = options, .arguments = host_names(paths, path_count)},
                       result);
}

#include "api/command.h"

static bool run_survey(Run *run)
{
    return fail(run->error, "capsdump survey is not built yet");
}

capsdump_status capsdump_survey(const char *const *paths, size_t path_count, const capsdump_options *options,
                                capsdump_result **result)
{
    static const Command SURVEY = {"capsdump survey", run_survey, {[FORMAT_SUMMARY] = render_json}};
    return run_command(&SURVEY, &(Run){.options = options, .arguments = host_names(paths, path_count)},
                       result);
}

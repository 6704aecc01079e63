#include "audit_renderers.h"
#include "base/strings.h"
#include "cli/command.h"
#include "formats/load.h"
#include "model/report.h"
#include "query/documents.h"

static bool run_check(Arena *arena, const Options *options, Outcome *outcome, Error *error)
{
    if (!options->arguments.count && !options->requirements.count)
        return fail(error, "capsdump check needs a Vulkan Profiles file or --require; see capsdump --help");
    if (equals(options->from, "-") && names_contain(options->arguments, "-"))
        return fail(error, "the report and the requirements cannot both come from standard input");
    Json *report = obtain_report(arena, options, options->from, error);
    RequirementSources sources = {options->arguments, options->profiles, options->requirements, report};
    Profiles profiles;
    if (!report || !load_requirements(arena, sources, &profiles, error))
        return false;
    FOR_EACH (profile, profiles)
        if (options->anonymous && profile->file)
            profile->file = basename(profile->file);
    MachineTally tally = {options->every_device, options->device, report_has_errors(report)};
    const char *host = report_host_name(arena, report, options->anonymous ? NULL : options->from);
    outcome->document = check_document(arena, report, host, profiles, &tally);
    outcome->status = verdict_status(machine_verdict(&tally));
    Status of_report = report_status(report);
    if (of_report == STATUS_NO_DEVICE || (of_report == STATUS_NO && options->probes.count))
        outcome->status = of_report;
    return true;
}

const Command CHECK_COMMAND = {
    .name = "check",
    .accepts = "profile require every-device device from full probe anonymous timeout",
    .most_arguments = SIZE_MAX,
    .run = run_check,
    .renderers = {[FORMAT_SUMMARY] = render_check_text,
                  [FORMAT_TEXT] = render_check_text,
                  [FORMAT_JSON] = render_json,
                  [FORMAT_HTML] = render_check_page},
};

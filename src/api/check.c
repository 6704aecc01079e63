#include "api/command.h"
#include "api/report.h"
#include "audit_renderers.h"
#include "base/files.h"
#include "base/strings.h"
#include "formats/load.h"
#include "model/report.h"
#include "query/documents.h"
#include "query/expression.h"

static bool run_check(Run *run)
{
    Arena *arena = run->arena;
    const Options *options = run->options;
    if (!run->arguments.count && !options->requirements.count)
        return fail(run->error,
                    "capsdump check needs a Vulkan Profiles file or --require; see capsdump --help");
    if (equals(options->from, "-") && names_contain(run->arguments, "-"))
        return fail(run->error, "the report and the requirements cannot both come from standard input");
    Json *report =
        obtain_report(run, !run->arguments.count && are_basic_expressions(arena, options->requirements));
    RequirementSources sources = {run->arguments, options->profiles, options->requirements, report};
    Profiles profiles;
    if (!report || !load_requirements(arena, sources, &profiles, run->error))
        return false;
    add_input_files(run, run->arguments);

    FOR_EACH (profile, profiles)
        if (options->anonymous && profile->file)
            profile->file = file_name(profile->file);
    MachineTally tally = {options->every_device, options->device, report_has_errors(report)};
    const char *host = report_host_name(arena, report, options->anonymous ? NULL : report_path(run));
    run->document = check_document(arena, report, host, profiles, &tally);
    run->status = verdict_status(machine_verdict(&tally));
    capsdump_status of_report = report_status(report);
    if (of_report == CAPSDUMP_NO_DEVICE || (of_report == CAPSDUMP_NO && options->probes.count))
        run->status = of_report;
    return true;
}

capsdump_status capsdump_check(const capsdump_report *report, const char *const *files, size_t file_count,
                               const capsdump_options *options, capsdump_result **result)
{
    static const Command CHECK = {
        "capsdump check",
        run_check,
        {[FORMAT_SUMMARY] = render_check_text,
         [FORMAT_TEXT] = render_check_text,
         [FORMAT_JSON] = render_json,
         [FORMAT_HTML] = render_check_page},
    };
    return run_command(
        &CHECK, &(Run){.options = options, .arguments = host_names(files, file_count), .report = report},
        result);
}

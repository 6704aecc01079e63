#include "api/gate.h"
#include "api/report.h"
#include "query/check_document.h"
#include "query_renderers.h"

static bool run_check(Run *run)
{
    const Options *options = run->options;
    if (!run->arguments.count && !options->requirements.count)
        return fail(run->error,
                    "capsdump check needs a Vulkan Profiles file or --require; see capsdump check --help");
    Gate gate;
    if (!prepare_gate(run, run->arguments, true, &gate))
        return false;
    Json *report = gate.report;
    Verdict verdict;
    run->document = check_document(
        run->arena, (MachineCheck){report, gate.host, gate.profiles, options->every_device, options->device},
        &verdict);
    run->status = verdict_status(verdict);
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

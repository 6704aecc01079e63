#include "query/get.h"
#include "api/command.h"
#include "api/report.h"
#include "query/lookup.h"
#include "query_renderers.h"

static bool run_get(Run *run)
{
    Json *report = obtain_report(run, are_basic_names(run->arena, run->arguments));
    GetAnswer answer;
    if (!report || !answer_get(run->arena, report, run->arguments, &answer, run->error))
        return false;
    run->document = answer.document;
    run->status = presence_status(answer.presence);
    // The result still lists the paths that the name could mean.
    if (answer.is_ambiguous)
        run->status = CAPSDUMP_ERROR;
    capsdump_status of_report = report_status(report);
    if (of_report == CAPSDUMP_NO_DEVICE || run->options->probes.count)
        run->status = worse_status(run->status, of_report);
    if (of_report == CAPSDUMP_NO_DEVICE)
        tell_user(run->arena, run->options, "there is no Vulkan device; capsdump without a command says why");
    else
        FOR_EACH (message, answer.messages)
            tell_user(run->arena, run->options, *message);
    JSON_EACH (problem, JSON_AT(answer.document, "problems"))
        tell_user(run->arena, run->options, incompleteness_text(run->arena, problem));
    fail(run->error, "a name is ambiguous");
    return true;
}

capsdump_status capsdump_get(const capsdump_report *report, const char *const *names, size_t name_count,
                             const capsdump_options *options, capsdump_result **result)
{
    static const Command GET = {
        "capsdump get",
        run_get,
        {[FORMAT_SUMMARY] = render_get_text, [FORMAT_TEXT] = render_get_text, [FORMAT_JSON] = render_json},
    };
    return run_command(
        &GET, &(Run){.options = options, .arguments = host_names(names, name_count), .report = report},
        result);
}

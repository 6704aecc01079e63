#include "audit_renderers.h"
#include "cli/command.h"
#include "query/documents.h"

static bool run_get(Arena *arena, const Options *options, Outcome *outcome, Error *error)
{
    static const Status STATUSES[] = {[PRESENCE_UNSUPPORTED] = STATUS_NO,
                                      [PRESENCE_UNKNOWN] = STATUS_INCOMPLETE,
                                      [PRESENCE_PRESENT] = STATUS_OK};
    Json *report = obtain_report(arena, options, options->from, error);
    GetAnswer answer;
    if (!report || !answer_get(arena, report, options->arguments, &answer, error))
        return false;
    Status of_report = report_status(report);
    *outcome = (Outcome){answer.document, answer.is_ambiguous ? STATUS_BAD_INPUT : STATUSES[answer.presence]};
    if (of_report == STATUS_NO_DEVICE || options->probes.count)
        outcome->status = worse_status(outcome->status, of_report);
    if (of_report == STATUS_NO_DEVICE)
        complain(arena, "there is no Vulkan device; capsdump without a command says why");
    else
        FOR_EACH (message, answer.messages)
            complain(arena, *message);
    return true;
}

const Command GET_COMMAND = {
    .name = "get",
    .accepts = "device from full probe anonymous timeout",
    .fewest_arguments = 1,
    .most_arguments = SIZE_MAX,
    .run = run_get,
    .renderers =
        {[FORMAT_SUMMARY] = render_get_text, [FORMAT_TEXT] = render_get_text, [FORMAT_JSON] = render_json},
};

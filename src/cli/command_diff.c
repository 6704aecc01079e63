#include "audit_renderers.h"
#include "base/strings.h"
#include "cli/command.h"
#include "formats/json_file.h"
#include "query/documents.h"

static bool obtain_side(Arena *arena, const Options *options, const char *argument, DiffSide *side,
                        Error *error)
{
    side->file = file_label(options->anonymous ? basename(argument) : argument);
    side->report = obtain_report(arena, options, equals(argument, "live") ? NULL : argument, error);
    return side->report;
}

static bool run_diff(Arena *arena, const Options *options, Outcome *outcome, Error *error)
{
    const char *const *arguments = options->arguments.items;
    if (equals(arguments[0], "-") && equals(arguments[1], "-"))
        return fail(error, "only one of the two reports can come from standard input");
    DiffSide before, after;
    if (!obtain_side(arena, options, arguments[0], &before, error) ||
        !obtain_side(arena, options, arguments[1], &after, error))
        return false;
    Json *document = diff_document(arena, before, after, options->all);
    *outcome = (Outcome){document, yyjson_arr_size(JSON_AT(document, "changes"))    ? STATUS_NO
                                   : yyjson_arr_size(JSON_AT(document, "problems")) ? STATUS_INCOMPLETE
                                                                                    : STATUS_OK};
    if (report_status(before.report) == STATUS_NO_DEVICE || report_status(after.report) == STATUS_NO_DEVICE)
        outcome->status = STATUS_NO_DEVICE;
    return true;
}

const Command DIFF_COMMAND = {
    .name = "diff",
    .accepts = "all device full probe anonymous timeout",
    .fewest_arguments = 2,
    .most_arguments = 2,
    .run = run_diff,
    .renderers = {[FORMAT_SUMMARY] = render_diff_text,
                  [FORMAT_TEXT] = render_diff_text,
                  [FORMAT_JSON] = render_json,
                  [FORMAT_HTML] = render_diff_page},
};

#include "cli/command.h"

#include "base/strings.h"
#include "capture/capture.h"
#include "formats/load.h"
#include "model/report.h"
#include "query/expression.h"
#include "query/lookup.h"

static bool are_basic_names(Arena *arena, Names expressions)
{
    FOR_EACH (expression, expressions)
        if (!is_basic_name(arena, name_in_expression(arena, *expression)))
            return false;
    return true;
}

// Drivers are asked only what the output needs.
static Depth depth_for(Arena *arena, const Options *options)
{
    const Command *command = options->command;
    bool is_basic = false;
    if (command == &REPORT_COMMAND)
        is_basic = options->format == FORMAT_SUMMARY ||
                   (wants_rows(options) && are_basic_names(arena, options->columns));
    else if (command == &GET_COMMAND)
        is_basic = are_basic_names(arena, options->arguments);
    else if (command == &CHECK_COMMAND)
        is_basic = !options->arguments.count && are_basic_names(arena, options->requirements);
    return options->full ? DEPTH_FULL : is_basic ? DEPTH_SUMMARY : DEPTH_DEFAULT;
}

static void pass_on_driver_output(Arena *arena, const char *line)
{
    complain(arena, arena_printf(arena, "from Vulkan: %s", line));
}

static Json *capture(Arena *arena, const Options *options, Error *error)
{
    CaptureRequest request = {depth_for(arena, options), options->timeout_seconds, options->device,
                              options->probes, pass_on_driver_output};
    return capture_report(arena, &request, error);
}

Json *obtain_report(Arena *arena, const Options *options, const char *path, Error *error)
{
    Json *report = path ? report_load(arena, path, error) : capture(arena, options, error);
    bool must_select = path && options->device;
    if (!report || (!must_select && !options->anonymous))
        return report;
    Drafts *drafts = drafts_new(arena);
    Draft *edited = yyjson_val_mut_copy(drafts, report);
    if (must_select && !report_select_devices(arena, edited, options->device, error))
        return NULL;
    if (options->anonymous)
        report_anonymise(arena, drafts, edited);
    return json_from_draft(arena, edited);
}

Status report_status(Json *report)
{
    if (!yyjson_arr_size(JSON_AT(report, "devices")))
        return STATUS_NO_DEVICE;
    JSON_EACH (device, JSON_AT(report, "devices"))
        JSON_EACH_KEY (name, probe, JSON_AT(device, "probes"))
            if (equals(JSON_STRING(probe, "status"), "failed"))
                return STATUS_NO;
    return report_has_errors(report) ? STATUS_INCOMPLETE : STATUS_OK;
}

Status verdict_status(Verdict verdict)
{
    static const Status STATUSES[] = {
        [VERDICT_PASS] = STATUS_OK, [VERDICT_UNKNOWN] = STATUS_INCOMPLETE, [VERDICT_FAIL] = STATUS_NO};
    return STATUSES[verdict];
}

Status worse_status(Status first, Status second)
{
    static const int PRECEDENCE[] = {
        [STATUS_OK] = 0,        [STATUS_INCOMPLETE] = 1, [STATUS_NO] = 2,
        [STATUS_NO_DEVICE] = 3, [STATUS_BAD_INPUT] = 4,
    };
    return PRECEDENCE[first] >= PRECEDENCE[second] ? first : second;
}

void complain(Arena *arena, const char *message)
{
    // The message may quote arguments or file names, which need not be UTF-8.
    const char *text = yyjson_mut_get_str(draft_text(drafts_new(arena), message));
    print_line(&(Printer){stderr, arena, false}, STYLE_PLAIN, "capsdump: %s", text);
}

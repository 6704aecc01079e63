#include "api/command.h"

#include "api/call.h"
#include "api/report.h"
#include "api/result.h"
#include "base/files.h"
#include "base/strings.h"
#include "model/anonymise.h"

static bool check_options(const Command *command, const Run *run)
{
    const Options *options = run->options;
    if (options->format == FORMAT_COUNT || !command->renderers[options->format]) {
        Names offered = {0};
        for (Format format = 0; format < FORMAT_COUNT; format++)
            if (command->renderers[format])
                PUSH(run->arena, offered, format_name(format));
        return fail(run->error, "%s has no format `%s`; it has: %s", command->title, options->format_name,
                    join(run->arena, offered, ", "));
    }
    if (options->from && options->probes.count)
        return fail(run->error, "--probe needs this machine's devices, so it cannot go with --from");
    if (options->device && command->reads_many)
        return fail(run->error, "--device chooses among the devices of one report, not of many");
    FOR_EACH (argument, run->arguments)
        if (!*argument)
            return fail(run->error, "a name or a path must not be NULL");
    return !options->columns.count || wants_rows(options) ||
           fail(run->error, "--column goes with --format csv or ndjson");
}

// The host may free its arguments before it renders, and documents point at their text.
static Names copy_names(Arena *arena, Names names)
{
    Names copies = {0};
    FOR_EACH (name, names)
        PUSH(arena, copies, *name ? arena_strdup(arena, *name) : NULL);
    return copies;
}

static void hide_files_in_error(const Run *run)
{
    const Options *options = run->options;
    const Names named[] = {run->arguments, options->baselines, options->against,
                           host_names(&options->policy, options->policy != NULL)};
    Names files = {0};
    for (size_t i = 0; i < COUNT_OF(named); i++)
        FOR_EACH (file, named[i])
            PUSH(run->arena, files, *file);
    anonymise_error(run->arena, run->error, files);
}

typedef struct {
    const Command *command;
    Run *run;
    capsdump_result *result;
} CommandCall;

static capsdump_status fill_result(MAYBE_UNUSED Arena *scratch, void *context, Error *error)
{
    CommandCall *call = context;
    Run *run = call->run;
    capsdump_result *result = call->result = calloc(1, sizeof *result);
    if (!result)
        out_of_memory();
    run->arena = &result->arena;
    result->options = hold_options(run->options);
    run->options = options_or_defaults(run->options);
    if (run->arguments.count && !run->arguments.items)
        return REFUSE(error, "the names or paths must not be NULL");
    run->arguments = copy_names(run->arena, run->arguments);
    run->error = error;
    if (!check_options(call->command, run))
        return CAPSDUMP_ERROR;
    if (!call->command->run(run)) {
        if (call->command->reads_many && run->options->anonymous)
            hide_files_in_error(run);
        return CAPSDUMP_ERROR;
    }

    result->document = run->document;
    result->render = call->command->renderers[run->options->format];
    result->colour = run->options->colour;
    result->width = run->options->width;
    const capsdump_report *given[] = {run->report, run->other_report};
    for (size_t i = 0; i < COUNT_OF(given); i++) {
        result->held[i] = hold_report(given[i]);
        if (given[i] && given[i]->path)
            PUSH(run->arena, run->input_files, given[i]->full_path);
    }
    result->input_files = run->input_files;
    result->input_folder = run->input_files.count ? real_path(run->arena, ".") : NULL;
    return run->status;
}

capsdump_status run_command(const Command *command, Run *run, capsdump_result **result)
{
    CommandCall call = {command, run};
    capsdump_status status = call_guarded(fill_result, &call);
    bool is_wanted = result && call.result && call.result->render;
    if (result)
        *result = is_wanted ? call.result : NULL;
    if (!is_wanted)
        capsdump_result_free(call.result);
    return status;
}

const char *report_path(const Run *run)
{
    return run->report ? run->report->path : run->options->from;
}

void add_input_files(Run *run, Names paths)
{
    FOR_EACH (path, paths)
        PUSH(run->arena, run->input_files, arena_strdup(run->arena, *path));
}

Json *obtain_report(Run *run, bool is_basic)
{
    const Options *options = run->options;
    if (run->report)
        return narrow_held_report(run->arena, options, run->report, run->error);
    if (!options->from)
        return capture_as_asked(run->arena, options, is_basic, run->error);
    add_input_files(run, host_names(&options->from, 1));
    return load_as_asked(run->arena, options, options->from, run->error);
}

capsdump_status presence_status(Presence presence)
{
    static const capsdump_status STATUSES[] = {[PRESENCE_UNSUPPORTED] = CAPSDUMP_NO,
                                               [PRESENCE_UNKNOWN] = CAPSDUMP_INCOMPLETE,
                                               [PRESENCE_PRESENT] = CAPSDUMP_OK};
    return STATUSES[presence];
}

capsdump_status verdict_status(Verdict verdict)
{
    static const capsdump_status STATUSES[] = {
        [VERDICT_PASS] = CAPSDUMP_OK, [VERDICT_UNKNOWN] = CAPSDUMP_INCOMPLETE, [VERDICT_FAIL] = CAPSDUMP_NO};
    return STATUSES[verdict];
}

capsdump_status worse_status(capsdump_status first, capsdump_status second)
{
    static const int PRECEDENCE[] = {
        [CAPSDUMP_OK] = 0,        [CAPSDUMP_INCOMPLETE] = 1, [CAPSDUMP_NO] = 2,
        [CAPSDUMP_NO_DEVICE] = 3, [CAPSDUMP_ERROR] = 4,
    };
    return PRECEDENCE[first] >= PRECEDENCE[second] ? first : second;
}

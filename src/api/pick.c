#include "api/command.h"

static bool run_pick(Run *run)
{
    return fail(run->error, "capsdump pick is not built yet");
}

capsdump_status capsdump_pick(const capsdump_report *report, const capsdump_options *options, size_t *device,
                              capsdump_result **result)
{
    static const Command PICK = {"capsdump pick", run_pick, {[FORMAT_SUMMARY] = render_json}};
    Run run = {.options = options, .report = report, .device = SIZE_MAX};
    capsdump_status status = run_command(&PICK, &run, result);
    if (device)
        *device = run.device;
    return status;
}

#include "query/pick.h"

#include "api/gate.h"
#include "api/report.h"
#include "query_renderers.h"

// --device keeps each device's index, but not its place.
static size_t place_in(Json *report, Json *picked)
{
    size_t place = 0;
    JSON_EACH (device, JSON_AT(report, "devices")) {
        if (device == picked || yyjson_equals(JSON_AT(device, "index"), JSON_AT(picked, "index")))
            return place;
        place++;
    }
    return (size_t)JSON_UINT(picked, "index");
}

static void tell_why_none(Run *run)
{
    Json *candidates = JSON_AT(run->document, "candidates");
    tell_user(run->arena, run->options,
              yyjson_arr_size(candidates) ? "no GPU will do"
                                          : "there is no Vulkan device; capsdump without a command says why");
    JSON_EACH (candidate, candidates)
        tell_user(run->arena, run->options, candidate_text(run->arena, candidate));
}

static bool run_pick(Run *run)
{
    const Options *options = run->options;
    if (options->profiles.count && !options->against.count)
        return fail(run->error, "--profile names a profile in the files of --against");
    if (options->anonymous && options->format == FORMAT_ENV)
        return fail(run->error,
                    "--format env may need a driver's real path, so it cannot go with --anonymous");
    // The variables depend on the layers, which a basic capture leaves out.
    bool shows_variables = options->format == FORMAT_ENV || options->format == FORMAT_JSON;
    Gate gate;
    if (!prepare_gate(run, options->against, !shows_variables, &gate))
        return false;
    PickAnswer answer =
        answer_pick(run->arena, (PickRequest){gate.report, gate.host, gate.profiles, options->device});
    run->document = answer.document;
    run->status = answer.device                                      ? CAPSDUMP_OK
                  : report_status(gate.report) == CAPSDUMP_NO_DEVICE ? CAPSDUMP_NO_DEVICE
                                                                     : CAPSDUMP_NO;
    if (answer.device)
        run->device = place_in(run->report ? run->report->json : NULL, answer.device);
    // The other formats say these things themselves.
    bool is_terse = options->format == FORMAT_SUMMARY || options->format == FORMAT_ENV;
    if (is_terse && !answer.device)
        tell_why_none(run);
    JSON_EACH (problem, is_terse ? JSON_AT(answer.document, "problems") : NULL)
        tell_user(run->arena, options, incompleteness_text(run->arena, problem));
    if (answer.caveat && options->format == FORMAT_ENV)
        tell_user(run->arena, options, answer.caveat);
    return true;
}

capsdump_status capsdump_pick(const capsdump_report *report, const capsdump_options *options, size_t *device,
                              capsdump_result **result)
{
    static const Command PICK = {
        "capsdump pick",
        run_pick,
        {[FORMAT_SUMMARY] = render_pick_index,
         [FORMAT_TEXT] = render_pick_text,
         [FORMAT_JSON] = render_json,
         [FORMAT_ENV] = render_pick_variables},
    };
    Run run = {.options = options, .report = report, .device = SIZE_MAX};
    capsdump_status status = run_command(&PICK, &run, result);
    if (device)
        *device = run.device;
    return status;
}

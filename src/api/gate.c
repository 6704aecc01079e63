#include "api/gate.h"

#include "base/strings.h"
#include "formats/load.h"
#include "model/anonymise.h"

bool prepare_gate(Run *run, Names files, bool may_be_basic, Gate *gate)
{
    Arena *arena = run->arena;
    const Options *options = run->options;
    if (equals(options->from, "-") && names_contain(files, "-"))
        return fail(run->error, "the report and the requirements cannot both come from standard input");
    gate->report = obtain_report(run, may_be_basic && !files.count &&
                                          are_basic_expressions(arena, options->requirements));
    if (!gate->report)
        return false;
    RequirementSources sources = {files, options->profiles, options->requirements, gate->report};
    if (!load_requirements(arena, sources, &gate->profiles, run->error)) {
        if (options->anonymous)
            anonymise_error(arena, run->error, files);
        return false;
    }
    add_input_files(run, files);
    FOR_EACH (profile, gate->profiles) {
        if (profile->file)
            PUSH(arena, run->input_files, profile->file);
        profile->file = options->anonymous ? NULL : profile->file;
    }
    gate->host = report_host_name(arena, gate->report, options->anonymous ? NULL : report_path(run));
    return true;
}

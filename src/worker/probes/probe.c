#include "worker/probes/probe.h"

#include <stdlib.h>

#include "base/strings.h"
#include "os/os.h"
#include "worker/probes/harness.h"

static const struct {
    const char *name;
    void (*run)(Probe *probe);
} probes[] = {
    {"compute", probe_compute},
    {"generated-compute", probe_generated_compute},
    {"generated-commands", probe_generated_commands},
    {"cuda-module", probe_cuda_module},
    {"cu-launch", probe_cu_launch},
    {"memory", probe_memory},
};

// Without their caches drivers write no files, and must really compile the workloads.
void probe_prepare_environment(void)
{
    static const struct {
        const char *name, *value;
    } settings[] = {
        {"MESA_SHADER_CACHE_DISABLE", "true"},
        {"__GL_SHADER_DISK_CACHE", "0"},
        {"CUDA_CACHE_DISABLE", "1"},
        // For caches with no switch, such as RADV's of its own shaders: nothing can be made under this.
        {"XDG_CACHE_HOME", "/dev/null"},
    };
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        os_set_variable(settings[i].name, settings[i].value);
}

static void run_to_verdict(Probe *probe, const char *name)
{
    if (setjmp(probe->end))
        return;
    for (size_t i = 0; i < COUNT_OF(probes); i++)
        if (equals(probes[i].name, name))
            probes[i].run(probe);
    probe_unsupported(probe, "there is no probe `%s`", name);
}

Draft *probe_run(Arena *arena, DraftStore *drafts, const ProbeTarget *target, const char *name)
{
    double start = os_seconds();
    Probe probe = {.target = target, .arena = arena, .drafts = drafts, .entry = yyjson_mut_obj(drafts)};
    probe.random_state = (uint32_t)(uint64_t)(start * 1e9);
    // These two come first in the entry, though they are known last.
    probe_record(&probe, "status", yyjson_mut_null(drafts));
    probe_record(&probe, "detail", yyjson_mut_null(drafts));
    run_to_verdict(&probe, name);
    probe_destroy_all(&probe);
    if (probe.device)
        probe_record(&probe, "milliseconds",
                     yyjson_mut_uint(drafts, (uint64_t)((os_seconds() - start) * 1e3)));
    return probe.entry;
}

static Session *probed; // for announce_stage, which has no context

static void announce_stage(const char *stage)
{
    Step step = probed->current->step;
    begin_step(probed, STEP_PROBE, step.name, 0, NULL, stage);
}

void probes_run(Session *session, uint32_t api_version)
{
    probed = session;
    ProbeTarget target = {session->get_command, session->instance, session->physical_device,
                          api_version,          &session->sources, announce_stage};
    FOR_EACH (name, session->assignment->probes) {
        begin_step(session, STEP_PROBE, *name, 0, NULL, "its start");
        Draft *result = probe_run(session->arena, session->drafts, &target, *name);
        send_record(session, "probes", *name, result);
        // A lost device may stay lost to this process, so the rest get a fresh worker.
        if (equals(DRAFT_STRING(result, "status"), "failed"))
            return;
    }
}

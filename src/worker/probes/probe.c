// A worker's probes from start to end. Creating a logical device takes longer than most of them, so they
// share one.
#include "worker/probes/probe.h"

#include "base/strings.h"
#include "os/os.h"
#include "worker/probes/harness.h"

static const struct {
    void (*prepare)(Probe *probe), (*run)(Probe *probe);
} PROBES[PROBE_COUNT] = {
    [PROBE_COMPUTE] = {prepare_compute, probe_compute},
    [PROBE_GENERATED_COMPUTE] = {prepare_generated_compute, probe_generated_compute},
    [PROBE_GENERATED_COMMANDS] = {prepare_generated_commands, probe_generated_commands},
    [PROBE_CUDA_MODULE] = {prepare_cuda_module, probe_cuda_module},
    [PROBE_CU_LAUNCH] = {prepare_cu_launch, probe_cu_launch},
    [PROBE_TOSA] = {prepare_tosa, probe_tosa},
    [PROBE_MATRICES] = {prepare_matrices, probe_matrices},
    [PROBE_ARITHMETIC] = {probe_need_compute_queue, probe_arithmetic},
    [PROBE_MEMORY] = {prepare_memory, probe_memory},
    [PROBE_VRAM] = {probe_need_compute_queue, probe_vram},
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

static Probe *new_probe(Session *session, ProbeTarget *target, ProbeKind kind)
{
    Probe *probe = ARENA_NEW(session->arena, Probe);
    *probe = (Probe){kind,
                     session,
                     target,
                     session->arena,
                     session->drafts,
                     yyjson_mut_obj(session->drafts),
                     PROBE_STATUS_UNKNOWN,
                     .random_state = (uint32_t)(uint64_t)(os_seconds() * 1e9)};
    // These two come first in the entry, though they are known last.
    probe_record(probe, "status", yyjson_mut_null(probe->drafts));
    probe_record(probe, "detail", yyjson_mut_null(probe->drafts));
    return probe;
}

// False if it ended with a verdict.
static bool gets_through(Probe *probe, void (*stage)(Probe *probe))
{
    if (setjmp(probe->end))
        return false;
    stage(probe);
    return true;
}

static void prepare(Probe *probe)
{
    if (!probe->target->family_count)
        probe_read_target(probe);
    PROBES[probe->kind].prepare(probe);
}

static void work(Probe *probe)
{
    probe_allow_memory(probe, PROBE_MEMORY_LIMIT);
    probe->fence = CREATE(probe, Fence, &(VkFenceCreateInfo){VK_STRUCTURE_TYPE_FENCE_CREATE_INFO});
    probe_use_family(probe, probe->needs.families.items[0]);
    PROBES[probe->kind].run(probe);
}

static void send_result(const Probe *probe, Draft *entry)
{
    send_record(probe->session, "probes", probe_name(probe->kind), entry);
}

static void run_on(const Probe *opener, Probe *probe, bool is_last)
{
    double start = os_seconds();
    probe->device = opener->device;
    probe->get_device_command = opener->get_device_command;
    gets_through(probe, work);
    probe_clean_up(probe, is_last || probe->status == PROBE_FAILED);
    probe_record(probe, "milliseconds",
                 yyjson_mut_uint(probe->drafts, (uint64_t)((os_seconds() - start) * 1e3)));
    send_result(probe, probe->entry);
}

void probes_run(Session *session, uint32_t api_version)
{
    ProbeTarget target = {api_version, .known_memory = session->assignment->probed_memory};
    VECTOR(Probe *) ready = {0};
    FOR_EACH (name, session->assignment->probes) {
        Probe *probe = new_probe(session, &target, probe_named(*name));
        if (gets_through(probe, prepare))
            PUSH(session->arena, ready, probe);
        else
            send_result(probe, probe->entry);
    }
    if (!ready.count)
        return;

    Probe *opener = new_probe(session, &target, ready.count == 1 ? ready.items[0]->kind : PROBE_COUNT);
    FOR_EACH (probe, ready)
        probe_add_needs(opener, &(*probe)->needs);
    if (!gets_through(opener, probe_open_device)) {
        // Any one probe's extensions may be at fault, so a failure belongs to none until each has tried
        // alone.
        if (ready.count == 1 || opener->status == PROBE_SKIPPED)
            FOR_EACH (probe, ready)
                send_result(*probe, opener->entry);
        return;
    }
    for (size_t i = 0; i < ready.count; i++) {
        run_on(opener, ready.items[i], i + 1 == ready.count);
        // A lost device may stay lost to this process, so the rest get a fresh worker.
        if (ready.items[i]->status == PROBE_FAILED)
            return;
    }
}

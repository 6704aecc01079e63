#include "model/probes.h"

#include "base/strings.h"

static const char *const PROBES[PROBE_COUNT] = {
    [PROBE_COMPUTE] = "compute",
    [PROBE_GENERATED_COMPUTE] = "generated-compute",
    [PROBE_GENERATED_COMMANDS] = "generated-commands",
    [PROBE_CUDA_MODULE] = "cuda-module",
    [PROBE_CU_LAUNCH] = "cu-launch",
    [PROBE_TOSA] = "tosa",
    [PROBE_MATRICES] = "matrices",
    [PROBE_ARITHMETIC] = "arithmetic",
    [PROBE_MEMORY] = "memory",
    [PROBE_VRAM] = "vram",
};

static const char *const STATUSES[PROBE_STATUS_UNKNOWN] = {
    [PROBE_PASSED] = "passed",
    [PROBE_FAILED] = "failed",
    [PROBE_UNSUPPORTED] = "unsupported",
    [PROBE_SKIPPED] = "skipped",
};

const ProbeSpeed probe_speeds[SPEED_COUNT] = {
    [SPEED_UPLOAD] = {"uploadBytesPerSecond", "upload", PROBE_MEMORY, true},
    [SPEED_DOWNLOAD] = {"downloadBytesPerSecond", "download", PROBE_MEMORY, true},
    [SPEED_DEVICE_COPY] = {"deviceBytesPerSecond", "device", PROBE_MEMORY, true},
    [SPEED_FP32] = {"fp32OperationsPerSecond", "fp32", PROBE_ARITHMETIC, false},
    [SPEED_FP16_MATRICES] = {"fp16OperationsPerSecond", "fp16", PROBE_MATRICES, false},
};

// The count of names if it is none of them.
static size_t position_of(Names names, const char *name)
{
    size_t index = 0;
    while (index < names.count && !equals(names.items[index], name))
        index++;
    return index;
}

const char *probe_name(size_t index)
{
    return index < PROBE_COUNT ? PROBES[index] : NULL;
}

ProbeKind probe_named(const char *name)
{
    return (ProbeKind)position_of(NAMES_OF(PROBES), name);
}

const char *probe_status_name(ProbeStatus status)
{
    return status < PROBE_STATUS_UNKNOWN ? STATUSES[status] : NULL;
}

ProbeStatus probe_status_named(const char *name)
{
    return (ProbeStatus)position_of(NAMES_OF(STATUSES), name);
}

bool choose_probes(Arena *arena, const char *list, Names *chosen, Error *error)
{
    Names known = NAMES_OF(PROBES), wanted = list ? split(arena, list, ",") : known;
    if (!wanted.count)
        return fail(error, "--probe needs a name");
    FOR_EACH (name, wanted) {
        if (!names_contain(known, *name))
            return fail(error, "there is no probe `%s`; there are: %s", *name, join(arena, known, ", "));
        if (!names_contain(*chosen, *name) && (list || probe_named(*name) != PROBE_VRAM))
            PUSH(arena, *chosen, *name);
    }
    return true;
}

#include "worker/probes/harness.h"

static const char *with_phase(Probe *probe, const char *text)
{
    return probe->phase ? arena_printf(probe->arena, "%s (%s)", text, probe->phase) : text;
}

static _Noreturn void conclude(Probe *probe, const char *status, const char *detail)
{
    probe_record(probe, "status", draft_text(probe->drafts, status));
    probe_record(probe, "detail", draft_text(probe->drafts, detail));
    longjmp(probe->end, 1);
}

#define FORMAT_INTO(text, probe, format)                                                                     \
    va_list values;                                                                                          \
    va_start(values, format);                                                                                \
    const char *const text = arena_vprintf((probe)->arena, format, values);                                  \
    va_end(values)

void probe_pass(Probe *probe, const char *format, ...)
{
    FORMAT_INTO(text, probe, format);
    probe->phase = "cleaning up";
    conclude(probe, "passed", text);
}

void probe_fail(Probe *probe, const char *format, ...)
{
    FORMAT_INTO(text, probe, format);
    const char *detail = with_phase(probe, text);
    // A driver that has failed may well crash next, and then the step is all that is reported.
    probe->phase = arena_printf(probe->arena, "cleaning up after: %s", detail);
    conclude(probe, "failed", detail);
}

void probe_unsupported(Probe *probe, const char *format, ...)
{
    FORMAT_INTO(text, probe, format);
    probe->phase = "cleaning up";
    conclude(probe, "unsupported", text);
}

Draft *probe_record(Probe *probe, const char *key, Draft *value)
{
    return draft_set(probe->drafts, probe->entry, key, value);
}

static PFN_vkVoidFunction require_command(Probe *probe, const char *name, PFN_vkVoidFunction command)
{
    if (!command)
        probe_fail(probe, "the driver does not provide %s", name);
    return command;
}

static PFN_vkVoidFunction announce_device_command(Probe *probe, const char *command)
{
    probe->target->announce(with_phase(probe, command));
    return probe->get_device_command(probe->device, command);
}

PFN_vkVoidFunction probe_instance_step(Probe *probe, const char *command)
{
    const ProbeTarget *target = probe->target;
    target->announce(with_phase(probe, command));
    return require_command(probe, command, target->get_instance_command(target->instance, command));
}

PFN_vkVoidFunction probe_device_step(Probe *probe, const char *command)
{
    return require_command(probe, command, announce_device_command(probe, command));
}

void probe_check(Probe *probe, const char *command, VkResult result)
{
    if (result != VK_SUCCESS)
        probe_fail(probe, "%s returned %s", command, result_name(result));
}

void probe_own(Probe *probe, const char *destroyer, AnyObject handle)
{
    PUSH(probe->arena, probe->owned, (OwnedObject){destroyer, handle});
}

// Runs after the verdict, so it passes over a missing command where a step would fail.
void probe_destroy_all(Probe *probe)
{
    typedef void(VKAPI_PTR * Destroyer)(VkDevice, AnyObject, const VkAllocationCallbacks *);
    if (!probe->device)
        return;
    PFN_vkDeviceWaitIdle wait = (PFN_vkDeviceWaitIdle)announce_device_command(probe, "vkDeviceWaitIdle");
    if (wait)
        wait(probe->device);
    while (probe->owned.count) {
        OwnedObject object = probe->owned.items[--probe->owned.count];
        Destroyer destroy = (Destroyer)announce_device_command(probe, object.destroyer);
        if (destroy)
            destroy(probe->device, object.handle, NULL);
    }
    PFN_vkDestroyDevice destroy = (PFN_vkDestroyDevice)announce_device_command(probe, "vkDestroyDevice");
    if (destroy)
        destroy(probe->device, NULL);
}

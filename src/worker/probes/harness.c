#include "worker/probes/harness.h"

static const char *with_phase(Probe *probe, const char *text)
{
    return probe->phase ? arena_printf(probe->arena, "%s (%s)", text, probe->phase) : text;
}

void probe_set_status(Probe *probe, Draft *object, ProbeStatus status, const char *detail)
{
    draft_set(probe->drafts, object, "status", draft_text(probe->drafts, probe_status_name(status)));
    if (detail)
        draft_set(probe->drafts, object, "detail", draft_text(probe->drafts, detail));
}

void probe_end(Probe *probe, ProbeStatus status, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    const char *detail = arena_vprintf(probe->arena, format, values);
    va_end(values);
    if (status == PROBE_FAILED)
        detail = with_phase(probe, detail);
    // A driver that has failed may well crash next, and then the step is all that is reported.
    probe->phase =
        status == PROBE_FAILED ? arena_printf(probe->arena, "cleaning up after: %s", detail) : "cleaning up";
    probe->status = status;
    probe_set_status(probe, probe->entry, status, detail);
    longjmp(probe->end, 1);
}

Draft *probe_record(Probe *probe, const char *key, Draft *value)
{
    return draft_set(probe->drafts, probe->entry, key, value);
}

// Restarts the deadline, and names the step that a crash or a hang is reported with.
static void announce(Probe *probe, const char *command)
{
    const char *name = probe->kind < PROBE_COUNT ? probe_name(probe->kind) : "the shared device";
    begin_step(probe->session, STEP_PROBE, name, 0, NULL, with_phase(probe, command));
}

static PFN_vkVoidFunction require_command(Probe *probe, const char *name, PFN_vkVoidFunction command)
{
    if (!command)
        probe_fail(probe, "the driver does not provide %s", name);
    return command;
}

static PFN_vkVoidFunction announce_device_command(Probe *probe, const char *command)
{
    announce(probe, command);
    return probe->get_device_command(probe->device, command);
}

PFN_vkVoidFunction probe_instance_step(Probe *probe, const char *command)
{
    announce(probe, command);
    return require_command(probe, command, probe->session->get_command(probe->session->instance, command));
}

PFN_vkVoidFunction probe_device_step(Probe *probe, const char *command)
{
    return require_command(probe, command, announce_device_command(probe, command));
}

void probe_skip_for_memory(Probe *probe, const char *command, VkResult result)
{
    probe_skip(probe, "too little memory is free: %s returned %s", command, result_name(result));
}

void probe_check(Probe *probe, const char *command, VkResult result)
{
    if (result == VK_SUCCESS)
        return;
    if (result == VK_ERROR_OUT_OF_DEVICE_MEMORY)
        probe_skip_for_memory(probe, command, result);
    const char *event = arena_printf(probe->arena, "%s returned %s", command, result_name(result));
    // This is all that a driver may say when it has no room for memory of its own.
    if (result == VK_ERROR_INITIALIZATION_FAILED)
        probe_need_room(probe, PROBE_MEMORY_LIMIT, event);
    probe_fail(probe, "%s", event);
}

void probe_own(Probe *probe, const char *destroyer, AnyObject handle)
{
    PUSH(probe->arena, probe->owned, (OwnedObject){destroyer, handle});
}

// Runs after the verdict, so it passes over a missing command where a step would fail.
void probe_clean_up(Probe *probe, bool is_last)
{
    typedef void(VKAPI_PTR * Destroyer)(VkDevice, AnyObject, const VkAllocationCallbacks *);
    PFN_vkDeviceWaitIdle wait = (PFN_vkDeviceWaitIdle)announce_device_command(probe, "vkDeviceWaitIdle");
    if (wait)
        wait(probe->device);
    while (probe->owned.count) {
        OwnedObject object = probe->owned.items[--probe->owned.count];
        Destroyer destroy = (Destroyer)announce_device_command(probe, object.destroyer);
        if (destroy)
            destroy(probe->device, object.handle, NULL);
    }
    PFN_vkDestroyDevice destroy =
        is_last ? (PFN_vkDestroyDevice)announce_device_command(probe, "vkDestroyDevice") : NULL;
    if (destroy)
        destroy(probe->device, NULL);
}

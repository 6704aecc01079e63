/* Decides which of the configured faults strike a call. */
#include "driver.h"
#include "misbehave.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#define MAX_FAULTS 64

static const char *const answer_faults[] = {
    [FAULT_NONE] = "null",
    [FAULT_ERROR] = "error",
    [FAULT_WRITE_NOTHING] = "write_nothing",
    [FAULT_INCOMPLETE] = "incomplete",
    [FAULT_COUNT_BEFORE] = "count_before",
    [FAULT_COUNT_AFTER] = "count_after",
    [FAULT_TRUNCATE] = "truncate",
    [FAULT_IGNORE_CAPACITY] = "ignore_capacity",
    [FAULT_OVERRUN] = "overrun",
    [FAULT_CLOBBER_NEXT] = "clobber_next",
};

static const char *text_of(yyjson_val *fault, const char *key)
{
    return yyjson_get_str(yyjson_obj_get(fault, key));
}

static bool applies(yyjson_val *fault, const Call *call)
{
    yyjson_val *device = yyjson_obj_get(fault, "device");
    const char *struct_name = text_of(fault, "struct");
    const char *variable = text_of(fault, "env");
    return list_has(yyjson_obj_get(fault, "at"), call->command) &&
           (!yyjson_is_int(device) || yyjson_get_int(device) == call->responder->index) &&
           (!struct_name || call_has_struct(call, struct_name)) && (!variable || getenv(variable)) &&
           inputs_match(call, yyjson_obj_get(fault, "when"));
}

static FaultKind answer_fault_named(const char *action)
{
    for (size_t kind = 0; kind < sizeof answer_faults / sizeof answer_faults[0]; kind++)
        if (strcmp(answer_faults[kind], action) == 0)
            return (FaultKind)kind;
    violation("the configuration has an unknown fault, %s", action);
}

static void strike(yyjson_val *fault, Call *call)
{
    const char *action = text_of(fault, "action");
    int64_t value = yyjson_get_sint(yyjson_obj_get(fault, "value"));
    close(open(text_of(configuration, "struckMarker"), O_WRONLY | O_CREAT | O_CLOEXEC, 0666));
    if (!misbehave(action, value))
        call->fault = (Fault){answer_fault_named(action), value, text_of(fault, "struct")};
}

void enter_call(Call *call, const char *name)
{
    static uint64_t matches[MAX_FAULTS];
    log_call(call, name);
    yyjson_val *faults = yyjson_obj_get(configuration, "faults");
    for (size_t i = 0; i < yyjson_arr_size(faults) && i < MAX_FAULTS; i++) {
        yyjson_val *fault = yyjson_arr_get(faults, i);
        uint64_t nth = yyjson_get_uint(yyjson_obj_get(fault, "nth"));
        if (applies(fault, call) && (++matches[i] == nth || !nth))
            strike(fault, call);
    }
}

VkResult enter_command(const char *name, const Responder *responder)
{
    Call call = {.command = name, .responder = responder};
    enter_call(&call, name);
    return call.fault.kind == FAULT_ERROR ? (VkResult)call.fault.value : VK_SUCCESS;
}

bool command_is_null(const char *canonical_name)
{
    yyjson_arr_iter faults = yyjson_arr_iter_with(yyjson_obj_get(configuration, "faults"));
    for (yyjson_val *fault; (fault = yyjson_arr_iter_next(&faults));)
        if (strcmp(text_of(fault, "action"), "null") == 0 &&
            list_has(yyjson_obj_get(fault, "at"), canonical_name))
            return true;
    return false;
}

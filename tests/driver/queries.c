/* Answers any query from the first configured answer whose conditions the inputs meet. */
#include "driver.h"

#define MAX_OUTPUTS 2

typedef struct {
    uint32_t *count; /* NULL unless the query enumerates */
    const Field *fields[MAX_OUTPUTS];
    char *addresses[MAX_OUTPUTS];
    size_t present; /* 0 when only the count is wanted */
} Outputs;

static bool is_count(const Field *parameters, const Field *candidate)
{
    for (; parameters->name; parameters++)
        if (parameters->count == candidate)
            return true;
    return false;
}

static void add_output(Call *call, Outputs *outputs, const Field *parameter, char *address)
{
    if (!address)
        return;
    outputs->fields[outputs->present] = parameter;
    outputs->addresses[outputs->present++] = address;
    if (parameter->kind == KIND_STRUCT && (!outputs->count || *outputs->count))
        read_output_chain(call, parameter->type, address);
}

static Outputs read_arguments(Call *call, const Field *parameters, void **arguments)
{
    Outputs outputs = {0};
    for (const Field *parameter = parameters; parameter->name; parameter++) {
        void *argument = arguments[parameter->offset];
        if (parameter->kind == KIND_OPAQUE || (parameter == parameters && parameter->kind == KIND_DEVICE))
            continue;
        if (is_count(parameters, parameter))
            outputs.count = *(uint32_t **)argument;
        else if (parameter->pointer && !parameter->constant)
            add_output(call, &outputs, parameter, *(char **)argument);
        else
            read_input(call, NULL, parameter, argument);
    }
    return outputs;
}

static yyjson_val *find_answer(const Call *call)
{
    yyjson_val *all = yyjson_obj_get(call->responder->settings, "answers");
    yyjson_val *list = yyjson_obj_get(all, call->command);
    if (yyjson_is_str(list)) /* a 1.0 form shares the answers of its successor */
        list = yyjson_obj_get(all, yyjson_get_str(list));
    yyjson_arr_iter answers = yyjson_arr_iter_with(list);
    for (yyjson_val *answer; (answer = yyjson_arr_iter_next(&answers));)
        if (inputs_match(call, yyjson_obj_get(answer, "when")))
            return answer;
    violation("%s: these inputs are not valid for the device", call->command);
}

static void check_required_structs(const Call *call, yyjson_val *answer)
{
    yyjson_arr_iter names = yyjson_arr_iter_with(yyjson_obj_get(answer, "requires"));
    for (yyjson_val *name; (name = yyjson_arr_iter_next(&names));)
        if (!call_has_struct(call, yyjson_get_str(name)))
            violation("%s: the chain lacks %s", call->command, yyjson_get_str(name));
}

static void write_outputs(const Call *call, const Outputs *outputs, size_t index, yyjson_val *record)
{
    for (size_t i = 0; i < outputs->present; i++)
        write_output(call, outputs->fields[i], outputs->addresses[i] + index * outputs->fields[i]->size,
                     record);
}

static VkResult enumerate(const Call *call, const Outputs *outputs, yyjson_val *records)
{
    FaultKind fault = call->fault.kind;
    uint32_t fault_value = (uint32_t)call->fault.value;
    uint32_t available = (uint32_t)yyjson_arr_size(records);
    if (fault == FAULT_TRUNCATE && fault_value < available)
        available = fault_value;
    if (!outputs->present) {
        *outputs->count = fault == FAULT_COUNT_BEFORE ? fault_value : available;
        return VK_SUCCESS;
    }
    uint32_t written = *outputs->count < available ? *outputs->count : available;
    /* Backwards, so that only the caller meets the damage of an overrun. */
    for (uint32_t i = written; i--;)
        write_outputs(call, outputs, i, yyjson_arr_get(records, i));
    *outputs->count = fault == FAULT_COUNT_AFTER ? fault_value : written;
    return written < available || fault == FAULT_INCOMPLETE ? VK_INCOMPLETE : VK_SUCCESS;
}

int64_t answer_query(const char *name, const char *canonical_name, const Field *parameters, void **arguments)
{
    Call call = {.command = canonical_name, .responder = &instance_responder};
    if (parameters->kind == KIND_DEVICE)
        call.responder = *(Responder **)arguments[0];
    if (!list_has(yyjson_obj_get(call.responder->settings, "commands"), name))
        violation("%s was not advertised", name);
    Outputs outputs = read_arguments(&call, parameters, arguments);
    enter_call(&call, name);
    if (call.fault.kind == FAULT_ERROR)
        return call.fault.value;
    if (call.fault.kind == FAULT_WRITE_NOTHING && !call.fault.struct_name &&
        (outputs.present || !outputs.count))
        return VK_SUCCESS;

    yyjson_val *answer = find_answer(&call);
    yyjson_val *value = yyjson_obj_get(answer, "value");
    check_required_structs(&call, answer);
    if (value && outputs.count)
        return enumerate(&call, &outputs, value);
    if (value)
        write_outputs(&call, &outputs, 0, value);
    return yyjson_get_sint(yyjson_obj_get(answer, "result"));
}

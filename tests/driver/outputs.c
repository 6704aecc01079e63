/* Stores configured values in the caller's structs. */
#include "driver.h"

#include <stdlib.h>

static void write_struct(const Call *call, const StructType *type, void *address, yyjson_val *value,
                         yyjson_val *record);

static void store_integer(void *address, size_t size, uint64_t number)
{
    memcpy(address, &number, size);
}

static void write_element(const Call *call, const Field *field, void *address, yyjson_val *value)
{
    switch (field->kind) {
    case KIND_STRUCT:
        write_struct(call, field->type, address, value, yyjson_obj_get(value, "pNext"));
        break;
    case KIND_FLOAT: /* as a string, so that it can be NaN */
        *(float *)address = value ? strtof(yyjson_get_str(value), NULL) : 0;
        break;
    case KIND_DEVICE:
        *(Responder **)address = value ? device_at((size_t)yyjson_get_uint(value)) : NULL;
        break;
    default:
        store_integer(address, field->size, yyjson_get_uint(value));
    }
}

static void write_elements(const Call *call, const Field *field, char *address, size_t count,
                           yyjson_val *list)
{
    yyjson_arr_iter values = yyjson_arr_iter_with(list);
    for (size_t i = 0; i < count; i++)
        write_element(call, field, address + i * field->size, yyjson_arr_iter_next(&values));
}

/* Storage that the caller must neither free nor keep: it is not from malloc, and is soon used again. */
static void *own_storage(size_t size)
{
    static _Alignas(16) char slots[4][16384];
    static size_t next;
    if (size > sizeof slots[0])
        violation("the configured array is too large for the driver's own storage");
    return slots[next++ % 4];
}

static void write_pointed_array(const Call *call, const Field *field, char *owner, yyjson_val *list)
{
    void **pointer = (void **)(owner + field->offset);
    char *count_address = owner + field->count->offset;
    size_t count = yyjson_arr_size(list);
    size_t capacity = (size_t)load_integer(count_address, field->count->size);
    if (field->constant && yyjson_is_true(yyjson_obj_get(call->responder->settings, "ownArrays")))
        *pointer = count ? own_storage(count * field->size) : NULL;
    else if (*pointer && call->fault.kind == FAULT_IGNORE_CAPACITY)
        count += (size_t)call->fault.value;
    else if (*pointer && capacity < count)
        count = capacity;
    if (*pointer)
        write_elements(call, field, *pointer, count, list);
    store_integer(count_address, field->count->size, count);
}

static void write_member(const Call *call, const Field *member, char *owner, yyjson_val *value)
{
    char *address = owner + member->offset;
    if (member->pointer && member->kind == KIND_CHAR) {
        *(const char **)address = yyjson_get_str(value);
    } else if (member->pointer) {
        write_pointed_array(call, member, owner, value);
    } else if (member->kind == KIND_CHAR && yyjson_is_str(value)) {
        strncpy(address, yyjson_get_str(value), member->length);
    } else if (member->length) {
        write_elements(call, member, address, member->length, value);
        if (member->count)
            store_integer(owner + member->count->offset, member->count->size, yyjson_arr_size(value));
    } else {
        write_element(call, member, address, value);
    }
}

static void write_members(const Call *call, const StructType *type, char *address, yyjson_val *value,
                          yyjson_val *record)
{
    for (const Field *member = type->members; member->name; member++) {
        yyjson_val *member_value = yyjson_obj_get(value, member->name);
        /* A struct such as VkFormatProperties2 only wraps the one that the record holds. */
        if (!member_value && member->kind == KIND_STRUCT)
            member_value = yyjson_obj_get(record, member->type_name);
        if (member_value)
            write_member(call, member, address, member_value);
    }
    /* Last, so that a configured count can contradict its array. */
    for (const Field *member = type->members; member->name; member++) {
        yyjson_val *count = member->count ? yyjson_obj_get(value, member->count->name) : NULL;
        if (count)
            write_member(call, member->count, address, count);
    }
}

static void write_raw_struct(const Call *call, VkBaseOutStructure *link)
{
    yyjson_arr_iter structs = yyjson_arr_iter_with(yyjson_obj_get(call->responder->settings, "rawStructs"));
    for (yyjson_val *words; (words = yyjson_arr_iter_next(&structs));)
        if (yyjson_get_uint(yyjson_arr_get_first(words)) == (uint64_t)link->sType)
            for (size_t i = 1; i < yyjson_arr_size(words); i++)
                ((uint32_t *)(link + 1))[i - 1] = (uint32_t)yyjson_get_uint(yyjson_arr_get(words, i));
}

static bool fault_strikes(const Call *call, FaultKind kind, const StructType *type)
{
    const char *target =
        call->fault.struct_name ? call->fault.struct_name : call->structs[call->struct_count - 1];
    return call->fault.kind == kind && strcmp(target, type->name) == 0;
}

static void write_link(const Call *call, const StructType *type, void *address, yyjson_val *value,
                       yyjson_val *record)
{
    if (!fault_strikes(call, FAULT_WRITE_NOTHING, type))
        write_members(call, type, address, value, record);
    /* Byte by byte: a sanitizer in the caller would intercept memset, which no real driver can count on. */
    if (fault_strikes(call, FAULT_OVERRUN, type))
        for (int64_t i = 0; i < call->fault.value; i++)
            ((volatile unsigned char *)address)[type->size + i] = 0xEE;
    if (type->stype != UNTYPED && fault_strikes(call, FAULT_CLOBBER_NEXT, type))
        store_integer(&((VkBaseOutStructure *)address)->pNext, sizeof(void *), (uint64_t)call->fault.value);
}

/* Each link is followed before it is written, so that only the caller meets the damage of a fault. */
static void write_chain(const Call *call, VkBaseOutStructure *link, yyjson_val *record)
{
    if (!link)
        return;
    const StructType *type = struct_with_stype(link->sType);
    write_chain(call, link->pNext, record);
    if (!type) {
        write_raw_struct(call, link);
        return;
    }
    yyjson_val *value = yyjson_obj_get(record, type->name);
    if (!value)
        violation("%s: %s does not belong in this chain", call->command, type->name);
    write_link(call, type, link, value, record);
}

static void write_struct(const Call *call, const StructType *type, void *address, yyjson_val *value,
                         yyjson_val *record)
{
    if (type->stype != UNTYPED) {
        VkBaseOutStructure *link = address;
        if (link->sType != type->stype)
            violation("%s: %s has sType %d", call->command, type->name, link->sType);
        write_chain(call, link->pNext, record);
    }
    write_link(call, type, address, value, record);
}

void write_output(const Call *call, const Field *parameter, void *address, yyjson_val *record)
{
    yyjson_val *value = yyjson_obj_get(record, parameter->type_name);
    if (strcmp(parameter->type_name, "VkBaseOutStructure") == 0)
        write_chain(call, address, record);
    else if (parameter->kind == KIND_STRUCT)
        write_struct(call, parameter->type, address, value, record);
    else
        write_element(call, parameter, address, value);
}

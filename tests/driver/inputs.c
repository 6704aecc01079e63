/* Flattens what a caller passed, and checks that all of it was advertised. */
#include "driver.h"

#include <inttypes.h>

uint64_t load_integer(const void *address, size_t size)
{
    uint64_t number = 0;
    memcpy(&number, address, size); /* every target is little-endian */
    return number;
}

void add_input(Call *call, Input input)
{
    if (call->input_count < MAX_INPUTS)
        call->inputs[call->input_count++] = input;
}

bool call_has_struct(const Call *call, const char *name)
{
    for (size_t i = 0; i < call->struct_count; i++)
        if (strcmp(call->structs[i], name) == 0)
            return true;
    return false;
}

static void note_struct(Call *call, const char *name)
{
    if (call->struct_count == MAX_CALL_STRUCTS)
        violation("%s: the chain does not end", call->command);
    call->structs[call->struct_count++] = name;
}

static bool is_raw_struct(const Call *call, VkStructureType stype)
{
    yyjson_arr_iter structs = yyjson_arr_iter_with(yyjson_obj_get(call->responder->settings, "rawStructs"));
    for (yyjson_val *words; (words = yyjson_arr_iter_next(&structs));)
        if (yyjson_get_uint(yyjson_arr_get_first(words)) == (uint64_t)stype)
            return true;
    return false;
}

/* NULL for a struct that only the configuration knows. */
static const StructType *advertised_type(Call *call, const VkBaseInStructure *link)
{
    const StructType *type = struct_with_stype(link->sType);
    if (!type && is_raw_struct(call, link->sType))
        return NULL;
    if (!type)
        violation("%s: unknown sType %d", call->command, link->sType);
    if (!call->responder->has_struct[type - struct_types])
        violation("%s: %s was not advertised", call->command, type->name);
    return type;
}

static void check_root(const Call *call, const StructType *root, const VkBaseInStructure *link)
{
    if (link->sType != root->stype)
        violation("%s: %s has sType %d", call->command, root->name, link->sType);
}

static void check_unique(const Call *call, const VkBaseInStructure *first, const VkBaseInStructure *link)
{
    for (; first != link; first = first->pNext)
        if (first->sType == link->sType)
            violation("%s: sType %d is chained twice", call->command, link->sType);
}

void read_output_chain(Call *call, const StructType *root, const void *address)
{
    const VkBaseInStructure *link = address;
    note_struct(call, root->name);
    if (strcmp(root->name, "VkBaseOutStructure") != 0) {
        if (root->stype == UNTYPED)
            return;
        check_root(call, root, link);
        link = link->pNext;
    }
    for (; link; link = link->pNext) {
        const StructType *type = advertised_type(call, link);
        check_unique(call, address, link);
        note_struct(call, type ? type->name : "raw");
    }
}

static void read_members(Call *call, const StructType *type, const void *address)
{
    note_struct(call, type->name);
    for (const Field *member = type->members; member->name; member++)
        if (!member->count ||
            load_integer((const char *)address + member->count->offset, member->count->size))
            read_input(call, type->name, member, (const char *)address + member->offset);
}

static void read_input_chain(Call *call, const StructType *root, const void *address)
{
    read_members(call, root, address);
    if (root->stype == UNTYPED)
        return;
    check_root(call, root, address);
    for (const VkBaseInStructure *link = ((const VkBaseInStructure *)address)->pNext; link;
         link = link->pNext) {
        const StructType *type = advertised_type(call, link);
        check_unique(call, address, link);
        if (type)
            read_members(call, type, link);
    }
}

/* The configuration gives a list of values for an enum, and a mask for flags. */
static void check_enumerant(const Call *call, const Field *field, uint64_t number)
{
    yyjson_val *allowed =
        yyjson_obj_get(yyjson_obj_get(call->responder->settings, "enums"), field->type_name);
    if (!allowed || (yyjson_is_int(allowed) && !(number & ~yyjson_get_uint(allowed))))
        return;
    yyjson_arr_iter values = yyjson_arr_iter_with(allowed);
    for (yyjson_val *value; (value = yyjson_arr_iter_next(&values));)
        if (yyjson_get_uint(value) == number)
            return;
    violation("%s: %s %" PRIu64 " was not advertised", call->command, field->type_name, number);
}

/* Of an array, only the first element is read. */
void read_input(Call *call, const char *owner, const Field *field, const void *address)
{
    if (field->pointer)
        address = *(const void *const *)address;
    if (!address)
        return;
    if (field->kind == KIND_STRUCT) {
        read_input_chain(call, field->type, address);
    } else if (field->kind == KIND_CHAR) {
        add_input(call, (Input){owner, field->name, .text = address});
    } else {
        uint64_t number = load_integer(address, field->size);
        if (field->kind == KIND_ENUM || field->kind == KIND_FLAGS)
            check_enumerant(call, field, number);
        add_input(call, (Input){owner, field->name, .number = number});
    }
}

static bool input_equals(const Input *input, yyjson_val *wanted)
{
    if (input->text)
        return yyjson_equals_str(wanted, input->text);
    if (yyjson_is_obj(wanted))
        return input->number & yyjson_get_uint(yyjson_obj_get(wanted, "anyBit"));
    return yyjson_is_int(wanted) && input->number == yyjson_get_uint(wanted);
}

static bool has_input(const Call *call, const char *name, yyjson_val *wanted)
{
    for (size_t i = 0; i < call->input_count; i++)
        if (input_equals(&call->inputs[i], wanted) && strcmp(call->inputs[i].name, name) == 0)
            return true;
    return false;
}

bool inputs_match(const Call *call, yyjson_val *conditions)
{
    yyjson_obj_iter names = yyjson_obj_iter_with(conditions);
    for (yyjson_val *name; (name = yyjson_obj_iter_next(&names));)
        if (!has_input(call, yyjson_get_str(name), yyjson_obj_iter_get_val(name)))
            return false;
    return true;
}

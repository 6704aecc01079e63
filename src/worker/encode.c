#include "worker/encode.h"

#include "base/strings.h"
#include "model/values.h"

static void write_number(uint8_t *bytes, size_t size, uint64_t number)
{
    uint32_t narrow = (uint32_t)number;
    memcpy(bytes, size == sizeof narrow ? (void *)&narrow : &number, size);
}

static void fill_struct(Session *session, const StructInfo *structure, uint8_t *bytes, Draft *input);

static void fill_element(Session *session, const MemberInfo *element, uint8_t *bytes, Draft *value)
{
    const char *text = yyjson_mut_get_str(value);
    if (element->kind == MEMBER_STRUCT)
        fill_struct(session, element->structure, bytes, value);
    else if (element->kind == MEMBER_STRING)
        memcpy(bytes, &text, sizeof text);
    else if (element->kind == MEMBER_CHARS)
        snprintf((char *)bytes, element->size, "%s", text ? text : "");
    else if (element->kind == MEMBER_HANDLE)
        write_number(bytes, element->size, handle_bits(session, element->type_name, value));
    else
        write_number(bytes, element->size, draft_bits(value));
}

static void *encode_array(Session *session, const MemberInfo *element, Draft *values)
{
    uint8_t *elements = arena_zeroed(&session->lent, yyjson_mut_arr_size(values) * element->size),
            *next = elements;
    DRAFT_EACH (value, values) {
        fill_element(session, element, next, value);
        next += element->size;
    }
    return elements;
}

static void fill_struct(Session *session, const StructInfo *structure, uint8_t *bytes, Draft *input)
{
    for (size_t i = 0; i < structure->member_count; i++) {
        const MemberInfo *member = &structure->members[i];
        Draft *value = DRAFT_AT(input, member->name);
        void *pointer = NULL;
        if (member->is_pointer && !member->counted_by) {
            pointer = encode_input(session, member->structure, input);
        } else if (value && member->is_pointer) {
            pointer = encode_array(session, member, value);
            write_number(bytes + structure->members[member->counted_by - 1].offset, sizeof(uint32_t),
                         yyjson_mut_arr_size(value));
        } else if (value) {
            fill_element(session, member, bytes + member->offset, value);
        }
        if (pointer)
            memcpy(bytes + member->offset, &pointer, sizeof pointer);
    }
    if (!structure->is_chainable)
        return;
    VkBaseOutStructure *head = (VkBaseOutStructure *)bytes;
    head->sType = structure->type;
    DRAFT_EACH_KEY (key, value, input) {
        const StructInfo *extender = starts_with(key, "Vk") ? registry_struct(key) : NULL;
        if (!extender || !struct_extends(extender, structure))
            continue;
        VkBaseOutStructure *link = encode_input(session, extender, value);
        link->pNext = head->pNext;
        head->pNext = link;
    }
}

void *encode_input(Session *session, const StructInfo *structure, Draft *input)
{
    if (!structure)
        return NULL;
    uint8_t *bytes = arena_zeroed(&session->lent, structure->size);
    fill_struct(session, structure, bytes, input);
    return bytes;
}

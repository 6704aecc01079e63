#include "worker/decode.h"

#include "base/strings.h"
#include "model/values.h"
#include "worker/plan.h"

#define READ(Type, bytes) (*(Type *)memcpy(&(Type){0}, bytes, sizeof(Type)))

static uint64_t read_unsigned(const uint8_t *bytes, size_t size)
{
    return size == 8   ? READ(uint64_t, bytes)
           : size == 4 ? READ(uint32_t, bytes)
           : size == 2 ? READ(uint16_t, bytes)
                       : *bytes;
}

static int64_t read_signed(const uint8_t *bytes, size_t size)
{
    uint64_t sign = UINT64_C(1) << (size * 8 - 1);
    return (int64_t)((read_unsigned(bytes, size) ^ sign) - sign);
}

// Bytes that are not UTF-8 are replaced when the record is sent.
static Draft *decode_text(DraftStore *drafts, const uint8_t *text, size_t limit)
{
    return text ? yyjson_mut_strncpy(drafts, (const char *)text, bounded_length((const char *)text, limit))
                : yyjson_mut_null(drafts);
}

// The budget's arrays are as long as the heap count of the struct that it is chained to.
static uint32_t heap_count(const Buffers *buffers)
{
    const VkPhysicalDeviceMemoryProperties2 *root = (const void *)buffers->regions.items->bytes;
    return root->memoryProperties.memoryHeapCount;
}

static Draft *decode_member(const Buffers *buffers, const StructInfo *structure, const uint8_t *bytes,
                            const MemberInfo *member)
{
    const uint8_t *elements = bytes + member->offset;
    if (!member->length && !member->is_pointer)
        return decode_element(buffers, member, elements);
    uint32_t count = member->counted_by ? read_count(structure, bytes, member) : member->length;
    uint32_t capacity = member->length;
    if (member->is_pointer) {
        const Region *ours = buffers_array_at(buffers, elements);
        elements = read_pointer(elements);
        capacity = ours ? ours->capacity : elements ? MOST_ELEMENTS : 0;
    } else if (equals(structure->name, "VkPhysicalDeviceMemoryBudgetPropertiesEXT")) {
        count = heap_count(buffers);
    }
    Draft *array = yyjson_mut_arr(buffers->session->drafts);
    for (size_t i = 0; i < count && i < capacity; i++)
        draft_append(array, decode_element(buffers, member, elements + i * member->size));
    return array;
}

static Draft *decode_members(const Buffers *buffers, const StructInfo *structure, const uint8_t *bytes,
                             uint64_t unwritten)
{
    DraftStore *drafts = buffers->session->drafts;
    Draft *object = yyjson_mut_obj(drafts);
    for (size_t i = 0; i < structure->member_count; i++, unwritten >>= 1) {
        const MemberInfo *member = &structure->members[i];
        if (!member->is_count)
            yyjson_mut_obj_add_val(drafts, object, member->name,
                                   unwritten & 1 ? yyjson_mut_null(drafts)
                                                 : decode_member(buffers, structure, bytes, member));
    }
    return object;
}

static Draft *decode_struct(const Buffers *buffers, const StructInfo *structure, const uint8_t *bytes)
{
    DraftStore *drafts = buffers->session->drafts;
    const Region *root = buffers->regions.items;
    bool is_root = root->bytes == bytes && root->element.structure == structure;
    Draft *object = decode_members(buffers, structure, bytes,
                                   is_root && root->capacity == 1 ? root->unwritten_members : 0);
    if (!structure->extenders)
        return object;
    FOR_EACH (region, buffers->regions)
        if (region->chained_to == bytes && !is_ignored_in(object, region->element.type_name))
            yyjson_mut_obj_add_val(drafts, object, region->element.type_name,
                                   region->is_unwritten
                                       ? yyjson_mut_null(drafts)
                                       : decode_members(buffers, region->element.structure, region->bytes,
                                                        region->unwritten_members));
    return object;
}

Draft *decode_element(const Buffers *buffers, const MemberInfo *element, const uint8_t *bytes)
{
    DraftStore *drafts = buffers->session->drafts;
    switch ((MemberKind)element->kind) {
    case MEMBER_BOOL:
        return yyjson_mut_bool(drafts, read_unsigned(bytes, element->size));
    case MEMBER_UNSIGNED:
        return yyjson_mut_uint(drafts, read_unsigned(bytes, element->size));
    case MEMBER_SIGNED:
        return yyjson_mut_int(drafts, read_signed(bytes, element->size));
    case MEMBER_FLOAT:
        return draft_float(drafts, READ(float, bytes));
    case MEMBER_ENUM:
        return draft_enum(drafts, element->enumeration,
                          element->enumeration->holds_bits ? (int64_t)read_unsigned(bytes, element->size)
                                                           : read_signed(bytes, element->size));
    case MEMBER_FLAGS:
        return draft_flags(drafts, element->enumeration, read_unsigned(bytes, element->size));
    case MEMBER_CHARS:
        return decode_text(drafts, bytes, element->size);
    case MEMBER_STRING:
        return decode_text(drafts, read_pointer(bytes), VK_MAX_DESCRIPTION_SIZE);
    case MEMBER_BYTES:
        return draft_bytes(drafts, bytes, element->size);
    case MEMBER_HANDLE:
        return handle_label(buffers->session, element->type_name, read_unsigned(bytes, element->size));
    case MEMBER_STRUCT:
        break;
    }
    return decode_struct(buffers, element->structure, bytes);
}

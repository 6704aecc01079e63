#include "worker/buffers.h"

#include "base/strings.h"
#include "worker/plan.h"

enum { GUARD_SIZE = 512, GUARD_BYTE = 0xa5 };

uint32_t read_count(const StructInfo *structure, const uint8_t *bytes, const MemberInfo *array)
{
    uint32_t count;
    memcpy(&count, bytes + structure->members[array->counted_by - 1].offset, sizeof count);
    return count;
}

uint8_t *read_pointer(const uint8_t *member)
{
    uint8_t *pointer;
    memcpy(&pointer, member, sizeof pointer);
    return pointer;
}

static bool is_named(const Names *names, const StructInfo *structure)
{
    FOR_EACH (name, *names)
        if (struct_is_called(structure, *name))
            return true;
    return false;
}

Structs chainable_to(Session *session, const StructInfo *base, const Question *question)
{
    Structs chain = {0};
    for (const StructInfo *const *each = base ? base->extenders : NULL; each && *each; each++)
        if (is_provided(&session->sources, (*each)->providers) &&
            (!question || !question->chain || is_named(question->chain, *each)) &&
            (!question || !question->input || chain_rules_allow(session, base, *each, question->input)))
            PUSH(&session->scratch, chain, *each);
    return chain;
}

static Region *add_region(Buffers *buffers, MemberInfo element, uint32_t capacity)
{
    size_t size = (size_t)element.size * capacity;
    uint8_t *bytes = arena_uninitialised(&buffers->session->lent, size + GUARD_SIZE);
    memset(bytes, 0, size);
    memset(bytes + size, GUARD_BYTE, GUARD_SIZE);
    return PUSH(&buffers->session->scratch, buffers->regions, {element, bytes, capacity});
}

static void link_to(Buffers *buffers, Link *tail, void *next)
{
    tail->from->pNext = tail->to = next;
    PUSH(&buffers->session->scratch, buffers->links, *tail);
}

static void prepare_struct(Buffers *buffers, const StructInfo *structure, uint8_t *bytes, Structs chain);

// Gives the link that leads on from the struct, which the caller must end or extend.
static Link prepare_members(Buffers *buffers, const StructInfo *structure, uint8_t *bytes)
{
    Link link = {(VkBaseOutStructure *)bytes, NULL, structure};
    link.from->sType = structure->type;
    for (const MemberInfo *member = structure->members; member < structure->members + structure->member_count;
         member++)
        if (member->structure && member->structure->is_chainable && !member->is_pointer)
            prepare_struct(
                buffers, member->structure, bytes + member->offset,
                chainable_to(buffers->session, member->structure, &(Question){.chain = &EMBEDDED_CHAIN}));
    return link;
}

// A struct that extends a chained struct joins the same chain.
static void extend_chain(Buffers *buffers, const void *head, Link *tail, Structs chain)
{
    FOR_EACH (each, chain) {
        const StructInfo *structure = *each;
        MemberInfo element = {.type_name = structure->name,
                              .kind = MEMBER_STRUCT,
                              .size = structure->size,
                              .structure = structure};
        Region *region = add_region(buffers, element, 1);
        region->chained_to = head;
        uint8_t *bytes = region->bytes;
        link_to(buffers, tail, bytes);
        *tail = prepare_members(buffers, structure, bytes);
        extend_chain(buffers, head, tail, chainable_to(buffers->session, structure, NULL));
    }
}

static void prepare_struct(Buffers *buffers, const StructInfo *structure, uint8_t *bytes, Structs chain)
{
    if (!structure || !structure->is_chainable)
        return;
    Link tail = prepare_members(buffers, structure, bytes);
    extend_chain(buffers, bytes, &tail, chain);
    link_to(buffers, &tail, NULL);
}

void *buffers_add(Buffers *buffers, MemberInfo element, uint32_t count, Structs chain)
{
    uint8_t *bytes = add_region(buffers, element, count)->bytes;
    for (size_t i = 0; i < count; i++)
        prepare_struct(buffers, element.structure, bytes + i * element.size, chain);
    return bytes;
}

const Region *buffers_array_at(const Buffers *buffers, const void *pointer_member)
{
    FOR_EACH (region, buffers->regions)
        if (region->held_by == pointer_member && region->bytes == read_pointer(pointer_member))
            return region;
    return NULL;
}

// The specification has the caller allocate; a driver that sets the pointer to its own array needs nothing.
static ArraysState add_array(Buffers *buffers, const StructInfo *structure, uint8_t *bytes,
                             const MemberInfo *array)
{
    uint8_t *member = bytes + array->offset;
    uint32_t count = read_count(structure, bytes, array);
    if (count > (array->is_pointer ? MOST_ELEMENTS : array->length))
        return ARRAYS_ABSURD;
    if (!array->is_pointer || !count)
        return ARRAYS_COMPLETE;
    const Region *ours = buffers_array_at(buffers, member);
    if (ours ? count <= ours->capacity : read_pointer(member) != NULL)
        return ARRAYS_COMPLETE;
    size_t index = buffers->regions.count;
    void *elements =
        buffers_add(buffers, *array, count, chainable_to(buffers->session, array->structure, NULL));
    buffers->regions.items[index].held_by = member;
    memcpy(member, &elements, sizeof elements);
    return ARRAYS_ADDED;
}

static ArraysState add_arrays_of(Buffers *buffers, const StructInfo *structure, uint8_t *bytes)
{
    ArraysState worst = ARRAYS_COMPLETE;
    for (size_t i = 0; structure && i < structure->member_count; i++) {
        const MemberInfo *member = &structure->members[i];
        ArraysState state = member->counted_by
                                ? add_array(buffers, structure, bytes, member)
                                : add_arrays_of(buffers, member->structure, bytes + member->offset);
        worst = state > worst ? state : worst;
    }
    return worst;
}

ArraysState buffers_add_inner_arrays(Buffers *buffers)
{
    ArraysState worst = ARRAYS_COMPLETE;
    for (size_t i = 0, count = buffers->regions.count; i < count; i++) {
        Region region = buffers->regions.items[i]; // a copy, since the vector grows
        for (size_t j = 0; j < region.capacity; j++) {
            ArraysState state =
                add_arrays_of(buffers, region.element.structure, region.bytes + j * region.element.size);
            worst = state > worst ? state : worst;
        }
    }
    return worst;
}

const char *buffers_overrun(const Buffers *buffers)
{
    FOR_EACH (region, buffers->regions) {
        const uint8_t *guard = region->bytes + (size_t)region->element.size * region->capacity;
        if (guard[0] != GUARD_BYTE || memcmp(guard, guard + 1, GUARD_SIZE - 1) != 0)
            return region->element.type_name;
    }
    return NULL;
}

const char *buffers_repair_links(Buffers *buffers)
{
    const char *clobbered = NULL;
    FOR_EACH (link, buffers->links) {
        if (!clobbered && link->from->pNext != link->to)
            clobbered = link->structure->name;
        link->from->sType = link->structure->type;
        link->from->pNext = link->to;
    }
    return clobbered;
}

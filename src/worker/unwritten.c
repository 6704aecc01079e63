#include "worker/unwritten.h"

enum { MARKED_MEMBERS = 64 };

const Source *outdated_provider(const Session *session, const StructInfo *structure)
{
    const Provider *provider = structure ? find_provider(&session->sources, structure->providers) : NULL;
    return provider && session->outdated.has[provider->sources[0]] ? &registry_sources[provider->sources[0]]
                                                                   : NULL;
}

static size_t extent_of(const MemberInfo *member)
{
    return (size_t)member->size * (member->length ? member->length : 1);
}

// The driver reads pointers, their counts and sTypes, so those are left alone.
static bool is_pure_output(const MemberInfo *member)
{
    return !member->is_pointer && !member->is_count &&
           !(member->structure && member->structure->is_chainable);
}

static bool is_filled_with(const uint8_t *bytes, size_t size, uint8_t byte)
{
    return bytes[0] == byte && memcmp(bytes, bytes + 1, size - 1) == 0;
}

// The parts of a region's first element, which speaks for the rest.
typedef struct {
    const MemberInfo *items;
    size_t count;
} Parts;

static Parts parts_of(const Region *region)
{
    const StructInfo *structure = region->element.structure;
    return structure ? (Parts){structure->members, structure->member_count} : (Parts){&region->element, 1};
}

static bool is_in_doubt(const Buffers *buffers, const Region *region)
{
    if (region->held_by || !region->capacity)
        return false;
    bool can_tell = false, is_all_zero = true;
    Parts parts = parts_of(region);
    FOR_EACH (part, parts) {
        can_tell |= is_pure_output(part);
        is_all_zero &= part->is_pointer || is_filled_with(region->bytes + part->offset, extent_of(part), 0);
    }
    return can_tell && (is_all_zero || outdated_provider(buffers->session, region->element.structure));
}

uint8_t **poison_doubtful(Buffers *buffers)
{
    Arena *scratch = &buffers->session->scratch;
    uint8_t **saved = NULL;
    FOR_EACH (region, buffers->regions) {
        if (!is_in_doubt(buffers, region))
            continue;
        saved = saved ? saved : ARENA_ARRAY(scratch, uint8_t *, buffers->regions.count);
        saved[region - buffers->regions.items] = arena_copy(scratch, region->bytes, region->element.size);
        Parts parts = parts_of(region);
        FOR_EACH (part, parts)
            if (is_pure_output(part))
                memset(region->bytes + part->offset, POISON_BYTE, extent_of(part));
    }
    return saved;
}

static void mark_region(Region *region, bool is_outdated)
{
    region->is_unwritten = true;
    Parts parts = parts_of(region);
    FOR_EACH (part, parts) {
        size_t index = (size_t)(part - parts.items);
        const uint8_t *bytes = region->bytes + part->offset;
        if (!is_pure_output(part))
            region->is_unwritten &= !part->is_count || is_filled_with(bytes, part->size, 0);
        else if (!is_filled_with(bytes, extent_of(part), POISON_BYTE))
            region->is_unwritten = false;
        else if (is_outdated && index < MARKED_MEMBERS)
            region->unwritten_members |= UINT64_C(1) << index;
    }
}

void mark_unwritten(Buffers *buffers, uint8_t *const *saved)
{
    FOR_EACH (region, buffers->regions) {
        const uint8_t *first_answer = saved[region - buffers->regions.items];
        if (!first_answer)
            continue;
        mark_region(region, outdated_provider(buffers->session, region->element.structure));
        memcpy(region->bytes, first_answer, region->element.size);
    }
}

#include "query/members.h"

#include "model/traits.h"
#include "query/steps.h"

// Adds the field, if the steps lead somewhere below it. A promoted member goes by its single struct.
static void add_field(Arena *arena, MemberPaths *found, Field field, Names steps)
{
    const char *section = section_of(field.structure);
    if (!section)
        return;
    MemberPath added = {field, promotion_twin(field), .member = field.member};
    added.path = arena_printf(arena, "%s.%s.%s", section, field.structure->name, field.member->name);
    FOR_EACH (step, steps) {
        const MemberInfo *member = added.member;
        bool picks_item = is_index(*step) && (member->length || member->counted_by);
        if (!picks_item && (member->counted_by || !(added.member = member_at_step(member->structure, *step))))
            return;
        const char *key = picks_item ? *step : added.member->name;
        PUSH(arena, added.steps, key);
        added.path = arena_printf(arena, picks_item ? "%s[%s]" : "%s.%s", added.path, key);
    }
    FOR_EACH (other, *found)
        if (other->twin.member == field.member) {
            *other = is_aggregate(field.structure) ? *other : added;
            return;
        }
    PUSH(arena, *found, added);
}

static void add_fields(Arena *arena, MemberPaths *found, const StructInfo *structure, Names steps)
{
    const MemberInfo *named = member_at_step(structure, steps.items[0]);
    if (named)
        add_field(arena, found, (Field){structure, named}, steps_from(steps, 1));
    for (size_t i = 0; i < structure->member_count; i++) {
        const MemberInfo *holder = &structure->members[i];
        if (holder->limit & LIMIT_STRUCT && !holder->is_pointer &&
            member_at_step(holder->structure, steps.items[0]))
            add_field(arena, found, (Field){structure, holder}, steps);
    }
}

// Between equal origins, a name stays with the struct that had it first. The lower sType most often tells
// which, but these share names with later extensions whose numbers were reserved early.
static bool had_its_names_first(const StructInfo *structure)
{
    static const char *const STRUCTS[] = {"VkPhysicalDeviceShaderCorePropertiesAMD",
                                          "VkPhysicalDeviceDescriptorBufferPropertiesEXT",
                                          "VkPhysicalDeviceDescriptorBufferTensorPropertiesARM"};
    return names_contain(NAMES_OF(STRUCTS), structure->name);
}

static int compare_claims(const void *left, const void *right)
{
    const StructInfo *first = ((const MemberPath *)left)->field.structure;
    const StructInfo *second = ((const MemberPath *)right)->field.structure;
    int order = (int)origin_of(first->providers) - (int)origin_of(second->providers);
    order = OR_ELSE(order, had_its_names_first(second) - had_its_names_first(first));
    return OR_ELSE(order, (first->type > second->type) - (first->type < second->type));
}

MemberPaths find_members(Arena *arena, const StructInfo *structure, Names steps)
{
    MemberPaths found = {0};
    if (structure)
        add_fields(arena, &found, structure, steps);
    for (size_t i = 0; !structure && i < registry_struct_count; i++)
        add_fields(arena, &found, &registry_structs[i], steps);
    SORT(found, compare_claims);
    return found;
}

Reading read_member_path(const MemberPath *path, const DeviceView *view)
{
    Reading reading = view_field(view, path->field, path->twin);
    FOR_EACH (step, path->steps) {
        if (!reading.value)
            break;
        Json *below = is_index(*step) ? yyjson_arr_get(reading.value, strtoul(*step, NULL, 10))
                                      : yyjson_obj_get(reading.value, *step);
        reading =
            !below && is_index(*step) ? (Reading){PRESENCE_UNSUPPORTED} : view_reading(view, below, NULL);
    }
    return reading;
}

Footprint field_footprint(Field field)
{
    return (Footprint){equals(section_of(field.structure), "features") ? READS_FEATURES : READS_PROPERTIES,
                       !key_is_alike_on_equal_gpus(field.structure->name) ||
                           !key_is_alike_on_equal_gpus(field.member->name)};
}

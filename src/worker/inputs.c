#include "worker/inputs.h"

#include "base/numbers.h"
#include "base/strings.h"

Draft *earlier_answer(const Session *session, const char *query)
{
    return equals(query, QUERY_QUEUE_FAMILIES) ? DRAFT_AT(session->device, "queueFamilies")
                                               : DRAFT_AT(session->device, "queries", query);
}

Draft *add_input(Session *session, Draft *inputs, Draft *base)
{
    return draft_append(inputs, base ? yyjson_mut_val_mut_copy(session->drafts, base)
                                     : yyjson_mut_obj(session->drafts));
}

void copy_into(Session *session, Draft *input, const char *key, Draft *value)
{
    draft_set(session->drafts, input, key, yyjson_mut_val_mut_copy(session->drafts, value));
}

void set_named(Session *session, Draft *input, const char *key, const char *name, bool as_flags)
{
    DraftStore *drafts = session->drafts;
    draft_set(drafts, input, key,
              as_flags ? yyjson_mut_arr_with_str(drafts, &name, name != NULL) : yyjson_mut_str(drafts, name));
}

Draft *add_chained(Session *session, Draft *input, const char *structure)
{
    const StructInfo *info = registry_struct(structure);
    bool exists = info && is_provided(&session->sources, info->providers);
    return exists ? yyjson_mut_obj_add_obj(session->drafts, input, info->name) : NULL;
}

const Enumerant *provided_value(const Session *session, const char *name)
{
    const Enumerant *value = registry_enumerant(name);
    return value && is_provided(&session->sources, value->providers) ? value : NULL;
}

Names provided_values(Session *session, const EnumInfo *enumeration)
{
    Names names = {0};
    for (size_t i = 0; enumeration && i < enumeration->count; i++) {
        const Enumerant *value = &enumeration->values[i];
        bool is_plain = !enumeration->holds_bits || count_bits((uint64_t)value->value) == 1;
        if (is_plain && is_provided(&session->sources, value->providers))
            PUSH(session->arena, names, value->name);
    }
    return names;
}

// Also looks in the structs that `structure` points to, whose members an input has side by side.
static const MemberInfo *find_input_member(const StructInfo *structure, const char *name)
{
    const MemberInfo *found = struct_member(structure, name);
    for (size_t i = 0; structure && !found && i < structure->member_count; i++)
        if (structure->members[i].is_pointer)
            found = find_input_member(structure->members[i].structure, name);
    return found;
}

// A NULL among them stands for no flags.
static Names axis_values(Session *session, const Axis *axis, const MemberInfo *member)
{
    Names values = {0}, words = split(session->arena, axis->values, " ");
    FOR_EACH (word, words) {
        Names all = equals(*word, "*") ? provided_values(session, member->enumeration) : (Names){0};
        FOR_EACH (name, all)
            PUSH(session->arena, values, *name);
        const Enumerant *named = provided_value(session, *word);
        if (named || equals(*word, "0"))
            PUSH(session->arena, values, named ? named->name : NULL);
    }
    return values;
}

static Draft *cross(Session *session, const QueryInfo *query, Draft *inputs, const Axis *axis)
{
    Names path = split(session->arena, axis->member, ".");
    const StructInfo *chained = path.count > 1 ? registry_struct(path.items[0]) : NULL;
    const MemberInfo *member =
        find_input_member(chained ? chained : query->inputs, path.items[path.count - 1]);
    if (!member || (chained && !is_provided(&session->sources, chained->providers)))
        return inputs;
    Names values = axis_values(session, axis, member);
    Draft *crossed = yyjson_mut_arr(session->drafts);
    DRAFT_EACH (base, inputs)
        FOR_EACH (value, values) {
            Draft *input = add_input(session, crossed, base);
            set_named(session, chained ? add_chained(session, input, chained->name) : input, member->name,
                      *value, member->kind == MEMBER_FLAGS);
        }
    return crossed;
}

Draft *inputs_of(Session *session, const PlanRow *row)
{
    Draft *inputs = yyjson_mut_arr(session->drafts);
    if (row->source)
        row->source(session, inputs);
    else
        add_input(session, inputs, NULL);
    for (size_t i = 0; i < MOST_AXES && row->axes[i].member; i++)
        inputs = cross(session, registry_query(row->query), inputs, &row->axes[i]);
    return inputs;
}

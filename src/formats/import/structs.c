#include "formats/import/structs.h"

#include "base/strings.h"
#include "formats/import/coerce.h"
#include "formats/import/reuse.h"

static Draft *draft_members(Import *import, GatheredStruct gathered);

static GatheredStruct gather_nothing(Import *import, const StructInfo *structure)
{
    return (GatheredStruct){structure, ARENA_ARRAY(import->arena, Json *, structure->member_count)};
}

static bool is_given(Json *value)
{
    return value && !yyjson_is_null(value);
}

void gather_value(Json **slot, Json *value)
{
    if (!is_given(*slot))
        *slot = value;
}

static void gather_by_name(GatheredStruct gathered, Json *members)
{
    const StructInfo *structure = gathered.structure;
    JSON_EACH_KEY (name, value, members) {
        const MemberInfo *member = struct_member(structure, name);
        if (member)
            gather_value(&gathered.values[member - structure->members], value);
    }
}

static Json *split_at_dots(Import *import, const char *text)
{
    Names parts = split(import->arena, text, ".");
    return json_from_draft(import->arena, yyjson_mut_arr_with_str(import->drafts, parts.items, parts.count));
}

static Draft *read_struct(Import *import, const StructInfo *structure, Json *value)
{
    GatheredStruct gathered = gather_nothing(import, structure);
    if (yyjson_is_str(value))
        value = split_at_dots(import, yyjson_get_str(value));
    if (yyjson_is_obj(value))
        gather_by_name(gathered, value);
    else if (yyjson_arr_size(value) == structure->member_count)
        for (size_t i = 0; i < structure->member_count; i++)
            gathered.values[i] = yyjson_arr_get(value, i);
    else
        return NULL;
    return draft_members(import, gathered);
}

Draft *import_struct(Import *import, const StructInfo *structure, Json *value)
{
    Draft *members = structure ? read_struct(import, structure, value) : NULL;
    return members ? members : yyjson_mut_null(import->drafts);
}

static Draft *read_element(Import *import, const MemberInfo *member, Json *value)
{
    if (member->kind != MEMBER_STRUCT)
        return coerce_scalar(import, member, value);
    if (!(member->limit & LIMIT_STRUCT)) // such as an extent, which is too small to be worth finding
        return read_struct(import, member->structure, value);
    ReusedPiece piece = find_reused_piece(import, member, &value, 1);
    return OR_ELSE(piece.stand_in,
                   keep_reused_piece(import, piece, read_struct(import, member->structure, value)));
}

static Draft *read_array(Import *import, const MemberInfo *member, Json *items, uint64_t count)
{
    if (yyjson_arr_size(items) < count)
        return NULL;
    Draft *array = yyjson_mut_arr(import->drafts);
    JSON_EACH (item, items)
        if (yyjson_mut_arr_size(array) < count && !draft_append(array, read_element(import, member, item)))
            return NULL;
    return array;
}

// NULL if the value makes no sense; null if there is none.
static Draft *read_member(Import *import, GatheredStruct gathered, size_t index)
{
    const MemberInfo *member = &gathered.structure->members[index];
    Json *value = gathered.values[index];
    uint64_t count = 0;
    bool has_count = member->counted_by &&
                     coerce_unsigned(gathered.values[member->counted_by - 1], sizeof(uint32_t), &count);
    if (has_count && !count)
        return yyjson_mut_arr(import->drafts);
    if (!is_given(value) || (member->is_pointer && yyjson_equals_str(value, "NULL")))
        return yyjson_mut_null(import->drafts);
    if (member->counted_by)
        return yyjson_is_arr(value)
                   ? read_array(import, member, value, has_count ? count : yyjson_arr_size(value))
                   : NULL;
    return member->length ? read_array(import, member, value, member->length)
                          : read_element(import, member, value);
}

static Draft *draft_members(Import *import, GatheredStruct gathered)
{
    Draft *object = yyjson_mut_obj(import->drafts);
    for (size_t i = 0; i < gathered.structure->member_count; i++) {
        const MemberInfo *member = &gathered.structure->members[i];
        if (member->is_count)
            continue;
        Draft *value = read_member(import, gathered, i);
        if (!value)
            import_remember(import, &import->unreadable, member->name);
        yyjson_mut_obj_add_val(import->drafts, object, member->name,
                               value ? value : yyjson_mut_null(import->drafts));
    }
    return object;
}

Chain chain_begin(const StructInfo *head)
{
    bool wraps = head && head->member_count == 1 && head->members[0].structure;
    return (Chain){head, wraps ? head->members[0].structure : head};
}

Chain chain_begin_section(const Import *import, const char *key, const char *head)
{
    Chain chain = chain_begin(registry_struct(head));
    chain.kept_structs =
        import_wants(import, (SectionOffer){key, .is_divisible = true}) ? NULL : import->filter->kept_structs;
    return chain;
}

bool chain_wants(const Chain *chain, const StructInfo *structure)
{
    return !chain->kept_structs || chain->kept_structs[structure - registry_structs];
}

// They are kept in the order of the registry's table, which is that of their names.
GatheredStruct chain_entry(Import *import, Chain *chain, const StructInfo *structure)
{
    size_t count = chain->structs.count, place = 0;
    for (size_t left = count; left > 1; left -= left / 2)
        place += chain->structs.items[place + left / 2].structure <= structure ? left / 2 : 0;
    if (count && chain->structs.items[place].structure == structure)
        return chain->structs.items[place];
    place += count && chain->structs.items[place].structure < structure;
    PUSH(import->arena, chain->structs, (GatheredStruct){0});
    GatheredStruct *entry = &chain->structs.items[place];
    memmove(entry + 1, entry, (count - place) * sizeof *entry);
    return *entry = gather_nothing(import, structure);
}

void chain_add_struct(Import *import, Chain *chain, const StructInfo *structure, Json *members)
{
    if (!structure || !yyjson_obj_size(members) || !chain_wants(chain, structure))
        return;
    GatheredStruct gathered = chain_entry(import, chain, structure);
    gather_by_name(gathered, members);
    for (size_t i = 0; chain->kept_structs && i < structure->member_count; i++)
        if (structure->members[i].structure && !chain_wants(chain, structure->members[i].structure))
            gathered.values[i] = NULL;
}

void chain_add_named(Import *import, Chain *chain, Json *structs)
{
    if (!chain->head)
        return;
    JSON_EACH_KEY (name, members, structs) {
        const StructInfo *structure = equals(name, chain->base->name) ? chain->base : registry_struct(name);
        if (structure == chain->head && structure != chain->base)
            chain_add_struct(import, chain, chain->base, JSON_AT(members, structure->members[0].name));
        else if (structure == chain->base || struct_extends(structure, chain->head))
            chain_add_struct(import, chain, structure, members);
        else
            import_remember(import, &import->unknown, name);
    }
}

static bool is_blank(Draft *value)
{
    DRAFT_EACH_KEY (name, member, value)
        if (!is_blank(member))
            return false;
    return yyjson_mut_is_obj(value) ||
           (!yyjson_mut_is_true(value) && !yyjson_mut_get_len(value) && yyjson_mut_get_num(value) == 0);
}

static Draft *draft_or_reuse(Import *import, GatheredStruct gathered)
{
    const StructInfo *structure = gathered.structure;
    // The summary may read a kept struct, and cannot read a stand-in.
    if (!import->filter || import->filter->kept_structs[structure - registry_structs])
        return draft_members(import, gathered);
    ReusedPiece piece = find_reused_piece(import, structure, gathered.values, structure->member_count);
    return OR_ELSE(piece.stand_in, keep_reused_piece(import, piece, draft_members(import, gathered)));
}

static Draft *draft_base(Import *import, const Chain *chain)
{
    FOR_EACH (gathered, chain->structs)
        if (gathered->structure == chain->base)
            return draft_or_reuse(import, *gathered);
    return NULL;
}

static Draft *add_extenders(Import *import, Chain *chain, Draft *object)
{
    FOR_EACH (gathered, chain->structs) {
        if (gathered->structure == chain->base)
            continue;
        // Tools print the zeroes of structs that the device does not have, and so never filled.
        bool is_there = is_provided(&import->sources, gathered->structure->providers);
        Draft *members = is_there ? draft_or_reuse(import, *gathered) : draft_members(import, *gathered);
        if (is_there || !is_blank(members))
            yyjson_mut_obj_add_val(import->drafts, object, gathered->structure->name, members);
    }
    return yyjson_mut_obj_size(object) ? object : yyjson_mut_null(import->drafts);
}

Draft *chain_finish(Import *import, Chain *chain)
{
    Draft *object = yyjson_mut_obj(import->drafts), *base = draft_base(import, chain);
    if (base)
        yyjson_mut_obj_add_val(import->drafts, object, chain->base->name, base);
    return add_extenders(import, chain, object);
}

Draft *chain_finish_flat(Import *import, Chain *chain)
{
    Draft *base = draft_base(import, chain);
    return base ? add_extenders(import, chain, base) : yyjson_mut_null(import->drafts);
}

#include "formats/vulkaninfo/values.h"

#include "formats/import/coerce.h"
#include "formats/import/structs.h"

// A number, a name in capitals or "None", as against the heading of the next member.
static bool is_at_item(const PrintedLines *lines)
{
    const PrintedLine *line = &lines->line;
    const char *name = line->name;
    if (line->value || !lines_in_section(lines))
        return false;
    return *name == '-' || (*name >= '0' && *name <= '9') ||
           (*name >= 'A' && *name <= 'Z' && name[1] && name[1] < 'a' && !strpbrk(name, " ,")) ||
           equals(name, "None") || equals(name, "inf") || equals(name, "nan");
}

Draft *read_printed_flags(Printout *printout, const EnumInfo *type, long count)
{
    PrintedLines *lines = &printout->lines;
    uint64_t bits = 0;
    size_t found = 0;
    for (; is_at_item(lines) && (count <= 0 || found < (size_t)count); found++) {
        const char *name = lines->line.name;
        const Enumerant *known = printed_enumerant(type, name);
        // In HTML, the next format follows the flags of the one before.
        if (!known &&
            (lines->line.may_be_cut || (count <= 0 && printed_enumerant(registry_enum("VkFormat"), name))))
            break;
        count = !known && equals(name, "None") ? 1 : count;
        bits |= bits_of_printed_name(printout, type, known, lines_take(lines).name);
    }
    record_printed_bits(printout, type, 0);
    // Older releases state no count, so only what comes next shows that the list has ended.
    if (count == NO_COUNT && !lines_at_own_line(lines))
        count = (long)found + 1;
    return list_is_whole(lines, count, found) ? yyjson_mut_uint(printout->drafts, bits)
                                              : yyjson_mut_null(printout->drafts);
}

static Draft *read_item_list(Printout *printout, const MemberInfo *member, long count)
{
    PrintedLines *lines = &printout->lines;
    MemberInfo item = *member;
    item.kind = member->kind == MEMBER_BYTES ? MEMBER_UNSIGNED : member->kind;
    Draft *items = yyjson_mut_arr(printout->drafts);
    while (is_at_item(lines) && (count == NO_COUNT || yyjson_mut_arr_size(items) < (size_t)count)) {
        PrintedLine line = lines_take(lines);
        if (!equals(line.name, "None") &&
            (!line.may_be_cut || printed_enumerant(member->enumeration, line.name)))
            draft_append(items, printed_scalar(printout, &item, line.name));
    }
    // Some releases count the present modes that go together, but do not fetch them.
    if (member->is_pointer && count > 0 && !yyjson_mut_arr_size(items) && !lines->follows_break)
        return yyjson_mut_null(printout->drafts);
    return list_is_whole(lines, count, yyjson_mut_arr_size(items)) ? items
                                                                   : yyjson_mut_null(printout->drafts);
}

static Draft *read_struct_list(Printout *printout, const MemberInfo *member, long count)
{
    PrintedLines *lines = &printout->lines;
    Draft *items = yyjson_mut_arr(printout->drafts);
    while ((long)yyjson_mut_arr_size(items) < count && !lines->line.value && lines_in_section(lines)) {
        lines_take(lines);
        draft_append(items, read_printed_members(printout, member->structure));
    }
    return list_is_whole(lines, count, yyjson_mut_arr_size(items)) ? items
                                                                   : yyjson_mut_null(printout->drafts);
}

Draft *read_printed_value(Printout *printout, const MemberInfo *member)
{
    PrintedLine line = lines_take(&printout->lines);
    if (line.value)
        return member->is_pointer && equals(line.value, "NULL")
                   ? yyjson_mut_null(printout->drafts)
                   : printed_scalar(printout, member, line.value);
    if (member->kind == MEMBER_STRUCT)
        return member->counted_by || member->length ? read_struct_list(printout, member, line.count)
                                                    : read_printed_members(printout, member->structure);
    return member->kind == MEMBER_FLAGS ? read_printed_flags(printout, member->enumeration, line.count)
                                        : read_item_list(printout, member, line.count);
}

// Before 1.1.126 each item of an array has a line "name[0] = value".
static Draft *read_indexed_items(Printout *printout, const MemberInfo *member)
{
    Draft *items = yyjson_mut_arr(printout->drafts);
    for (PrintedLine *line = &printout->lines.line; line->value && starts_with(line->name, member->name);)
        draft_append(items, printed_scalar(printout, member, lines_take(&printout->lines).value));
    return items;
}

bool read_printed_member(Printout *printout, const StructInfo *structure, Draft *members)
{
    const PrintedLine *line = &printout->lines.line;
    size_t length = strcspn(line->name, "["), count = structure ? structure->member_count : 0;
    // Members mostly come in the registry's order.
    size_t expected = yyjson_mut_obj_size(members);
    for (size_t i = 0; i < count && lines_in_section(&printout->lines); i++) {
        const MemberInfo *member = &structure->members[(expected + i) % count];
        if (strncmp(member->name, line->name, length) != 0 || member->name[length])
            continue;
        if ((i || expected >= count) && yyjson_mut_obj_get(members, member->name))
            return false;
        Draft *value = line->name[length] && line->value ? read_indexed_items(printout, member)
                                                         : read_printed_value(printout, member);
        return yyjson_mut_obj_add_val(printout->drafts, members, member->name, value);
    }
    return false;
}

Draft *read_printed_members(Printout *printout, const StructInfo *structure)
{
    Draft *members = yyjson_mut_obj(printout->drafts);
    while (read_printed_member(printout, structure, members))
        continue;
    return members;
}

Draft *read_printed_struct(Printout *printout, const StructInfo *structure)
{
    PrintedLines *lines = &printout->lines;
    PrintedLine heading = lines_take(lines);
    if (!structure && !heading.may_be_cut)
        import_remember(printout->import, &printout->import->unknown, heading.name);
    Draft *members = yyjson_mut_obj(printout->drafts);
    while (lines_in_section(lines) && !lines_at_struct(lines)) {
        if (read_printed_member(printout, structure, members))
            continue;
        // What else names a value is a log's, or belongs to the section around the struct.
        const PrintedLine *line = &lines->line;
        if (!line->is_indented || !line->value || *line->name < 'a' || strpbrk(line->name, " [") ||
            struct_member(structure, line->name))
            break;
        if (structure)
            import_remember(printout->import, &printout->import->unknown, line->name);
        lines_take(lines);
    }
    lines->is_cut_off |= structure && (lines->follows_break || lines->line.may_be_cut) &&
                         yyjson_mut_obj_size(members) < structure->member_count;
    return members;
}

// Before 1.1.126 some names lack their vendor's suffix.
static const StructInfo *printed_struct(Arena *arena, const char *name)
{
    static const char *const SUFFIXES[] = {"KHR", "EXT"};
    const StructInfo *structure = registry_struct(name);
    for (size_t i = 0; !structure && i < COUNT_OF(SUFFIXES); i++)
        structure = registry_struct(arena_printf(arena, "%s%s", name, SUFFIXES[i]));
    return structure;
}

void add_printed_struct(Printout *printout, Draft *structs)
{
    const StructInfo *structure = printed_struct(printout->import->arena, printout->lines.line.name);
    Draft *members = read_printed_struct(printout, structure);
    if (structure)
        yyjson_mut_obj_add_val(printout->drafts, structs, structure->name, members);
}

Draft *read_printed_extensions(Printout *printout, bool *is_whole)
{
    static const char REVISION[] = "extension revision";
    PrintedLines *lines = &printout->lines;
    long count = lines_take(lines).count;
    Draft *list = yyjson_mut_arr(printout->drafts);
    // A log's line may stand between two of them, or in the middle of one.
    while (lines_in_section(lines) &&
           ((long)yyjson_mut_arr_size(list) < count || starts_with(lines->line.value, REVISION))) {
        PrintedLine line = lines_take(lines);
        if (!starts_with(line.name, "VK_") || !starts_with(line.value, REVISION))
            continue;
        char *end;
        unsigned long revision = strtoul(line.value + strlen(REVISION), &end, 10);
        if (*end || end == line.value + strlen(REVISION))
            continue;
        Draft *extension = yyjson_mut_arr_add_obj(printout->drafts, list);
        draft_set(printout->drafts, extension, "extensionName", draft_text(printout->drafts, line.name));
        yyjson_mut_obj_add_uint(printout->drafts, extension, "specVersion", revision);
    }
    *is_whole = list_is_whole(lines, count, yyjson_mut_arr_size(list));
    return list;
}

Draft *finished_struct(Printout *printout, const StructInfo *structure, Draft *value)
{
    printout->lines.line_count += structure->member_count;
    return import_struct(printout->import, structure, json_from_draft(printout->import->arena, value));
}

Draft *finished_scalar(Printout *printout, const MemberInfo *member, Draft *value)
{
    return coerce_scalar(printout->import, member, json_from_draft(printout->import->arena, value));
}

#include "formats/vulkaninfo/values.h"

#include "formats/import/coerce.h"
#include "formats/import/profiles.h"

enum { MAX_NAME_SIZE = 160 };

const Enumerant *printed_enumerant(const EnumInfo *type, const char *name)
{
    char full[MAX_NAME_SIZE] = "VK_";
    size_t length = strlen(name);
    if (length + sizeof "VK_" > sizeof full)
        return NULL;
    memcpy(full + strlen("VK_"), name, length + 1);
    const Enumerant *found = enum_value_named(type, full);
    return found ? found : enum_value_named(type, name);
}

// The flags of a queue have been QUEUE_GRAPHICS and GRAPHICS too, and QUEUE_VIDEO_DECODE_KHR.
static const Enumerant *printed_bit(Arena *arena, const EnumInfo *type, const char *name)
{
    const Enumerant *found = printed_enumerant(type, name);
    if (found || !type || !equals(type->name, "VkQueueFlagBits"))
        return found;
    size_t length = strlen(name) - (ends_with(name, "_KHR") ? strlen("_KHR") : 0);
    const char *part = arena_printf(arena, "_%.*s_B", (int)length, name);
    for (size_t i = 0; i < type->count; i++)
        if (strstr(type->values[i].name, part))
            return &type->values[i];
    return NULL;
}

// A number may have another spelling after it in brackets: "1.3.236 (4206828)", "4198526 (1.1.126)".
static Draft *printed_integer(Printout *printout, const MemberInfo *member, char *text)
{
    DraftStore *drafts = printout->drafts;
    char *end = text + strcspn(text, " .:");
    uint32_t packed;
    if (*end == '.' && strchr(end, '(')) {
        text = strchr(end, '(') + 1;
        end = text + strcspn(text, ")");
    } else if (*end == '.') {
        bool is_version =
            ends_with(member->name, "Version") && pack_dotted_version(printout->import->arena, text, &packed);
        return is_version ? yyjson_mut_uint(drafts, packed) : yyjson_mut_str(drafts, text);
    }
    *end = '\0';
    return yyjson_mut_str(drafts, text);
}

// 1.1.126 leaves out each byte's leading zero, so its shorter ones cannot be read.
static Draft *printed_bytes(DraftStore *drafts, const MemberInfo *member, const char *text)
{
    Draft *bytes = yyjson_mut_arr(drafts);
    for (const char *at = text;
         strspn(at, "0123456789abcdef") >= 2 && yyjson_mut_arr_size(bytes) < member->size;) {
        yyjson_mut_arr_add_uint(drafts, bytes, strtoul((char[]){at[0], at[1], '\0'}, NULL, 16));
        at += at[2] == '-' ? 3 : 2;
    }
    return bytes;
}

static void record_bits(Printout *printout, const EnumInfo *type, uint64_t bits)
{
    FOR_EACH (known, printout->bits)
        if (known->type == type) {
            known->bits |= bits;
            return;
        }
    if (type)
        PUSH(printout->import->arena, printout->bits, {type, bits});
}

static uint64_t bits_of_printed_name(Printout *printout, const EnumInfo *type, const Enumerant *known,
                                     const char *name)
{
    if (!known && !equals(name, "None"))
        import_remember(printout->import, &printout->import->unknown, name);
    // A mask such as SHADER_STAGE_ALL is listed when any one of its bits is set.
    uint64_t bits = known ? (uint64_t)known->value : 0;
    bits = bits & (bits - 1) ? 0 : bits;
    record_bits(printout, type, bits);
    return bits;
}

// "QUEUE_GRAPHICS_BIT | QUEUE_COMPUTE_BIT". A name that makes no sense may be one that a terminal wrapped.
static Draft *printed_flags(Printout *printout, const MemberInfo *member, const char *text)
{
    uint64_t bits = 0;
    Names names = split(printout->import->arena, text, "| ");
    FOR_EACH (name, names) {
        const Enumerant *known = printed_bit(printout->import->arena, member->enumeration, *name);
        if (!known && !starts_with(*name, "QUEUE_"))
            return yyjson_mut_str(printout->drafts, text);
        bits |= bits_of_printed_name(printout, member->enumeration, known, *name);
    }
    return yyjson_mut_uint(printout->drafts, bits);
}

// "(1, 1, 1)" or "1.4.1.3".
static Draft *printed_tuple(Printout *printout, const char *text)
{
    Names parts = split(printout->import->arena, text, "(), .");
    return yyjson_mut_arr_with_str(printout->drafts, parts.items, parts.count);
}

static Draft *printed_scalar(Printout *printout, const MemberInfo *member, char *text)
{
    DraftStore *drafts = printout->drafts;
    const Enumerant *known =
        member->kind == MEMBER_ENUM ? printed_enumerant(member->enumeration, text) : NULL;
    if (known)
        return yyjson_mut_sint(drafts, known->value);
    switch (member->kind) {
    case MEMBER_FLAGS:
        return *text >= '0' && *text <= '9' ? printed_integer(printout, member, text)
                                            : printed_flags(printout, member, text);
    case MEMBER_UNSIGNED:
        return printed_integer(printout, member, text);
    case MEMBER_BYTES:
        return printed_bytes(drafts, member, text);
    case MEMBER_STRUCT:
        return printed_tuple(printout, text);
    case MEMBER_CHARS:
    case MEMBER_STRING:
        return draft_text(drafts, text);
    default:
        return yyjson_mut_str(drafts, text);
    }
}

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
    record_bits(printout, type, 0);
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
    lines->is_cut_off |=
        structure && lines->follows_break && yyjson_mut_obj_size(members) < structure->member_count;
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
    // A driver's warning may stand between two of them.
    while (lines_in_section(lines) &&
           ((long)yyjson_mut_arr_size(list) < count || starts_with(lines->line.value, REVISION))) {
        PrintedLine line = lines_take(lines);
        if (!starts_with(line.value, REVISION))
            continue;
        Draft *extension = yyjson_mut_arr_add_obj(printout->drafts, list);
        draft_set(printout->drafts, extension, "extensionName", draft_text(printout->drafts, line.name));
        yyjson_mut_obj_add_uint(printout->drafts, extension, "specVersion",
                                strtoul(line.value + strlen(REVISION), NULL, 10));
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

Draft *queries_of_gpu(Printout *printout, size_t number)
{
    if (number >= MAX_PRINTED_GPUS)
        return yyjson_mut_obj(printout->drafts);
    return printout->queries[number] = OR_ELSE(printout->queries[number], yyjson_mut_obj(printout->drafts));
}

void add_query_row(Printout *printout, size_t gpu_number, const char *command, Draft *input, Draft *output)
{
    DraftStore *drafts = printout->drafts;
    printout->lines.line_count += LINES_IN_A_ROW;
    Draft *queries = queries_of_gpu(printout, gpu_number), *rows = DRAFT_AT(queries, command);
    Draft *row =
        yyjson_mut_arr_add_obj(drafts, rows ? rows : yyjson_mut_obj_add_arr(drafts, queries, command));
    draft_set(drafts, row, "input", input);
    draft_set(drafts, row, "output", output ? output : yyjson_mut_null(drafts));
}

#include "formats/vulkaninfo/format_groups.h"

#include "formats/vulkaninfo/values.h"
#include "model/values.h"

// The members of VkFormatProperties, by as much of their names as every release prints.
static const char *const FLAG_HEADINGS[] = {"linearTiling", "optimalTiling", "buffer"};
enum { FLAG_SET_COUNT = COUNT_OF(FLAG_HEADINGS) };

typedef struct {
    const EnumInfo *formats;
    const StructInfo *narrow, *wide;
    bool is_wide;                      // whether this vulkaninfo prints the 64-bit flags
    VECTOR(const Enumerant *) waiting; // for their flags
} FormatGroups;

// The 32-bit flags are the 64-bit ones that they have room for. Under VK_NV_linear_color_attachment only the
// 64-bit ones can make a linear image an attachment, and so only they let it blend.
static uint64_t narrowed(uint64_t flags)
{
    bool is_attachment = flags & VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT;
    return flags & INT32_MAX & ~(uint64_t)(is_attachment ? 0 : VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT);
}

static void add_flags(DraftStore *drafts, Draft *structs, const StructInfo *structure, Draft *const *flags,
                      bool narrows)
{
    Draft *members = yyjson_mut_obj_add_obj(drafts, structs, structure->name);
    for (size_t i = 0; i < FLAG_SET_COUNT; i++) {
        const MemberInfo *member = &structure->members[i];
        uint64_t bits = yyjson_mut_get_uint(flags[i]);
        yyjson_mut_obj_add_val(drafts, members, member->name,
                               yyjson_mut_is_uint(flags[i])
                                   ? draft_flags(drafts, member->enumeration, narrows ? narrowed(bits) : bits)
                                   : yyjson_mut_null(drafts));
    }
}

static void give_flags(Printout *printout, FormatGroups *groups, Draft *const *flags)
{
    Draft *structs = yyjson_mut_obj(printout->drafts);
    add_flags(printout->drafts, structs, groups->narrow, flags, groups->is_wide);
    if (groups->is_wide)
        add_flags(printout->drafts, structs, groups->wide, flags, false);
    FOR_EACH (format, groups->waiting)
        printout->gpu.formats[*format - groups->formats->values] = structs;
    groups->waiting.count = 0;
}

static void read_flag_sets(Printout *printout, FormatGroups *groups)
{
    PrintedLines *lines = &printout->lines;
    Draft *flags[FLAG_SET_COUNT] = {0};
    for (size_t i = 0; i < FLAG_SET_COUNT && starts_with(lines->line.name, FLAG_HEADINGS[i]); i++) {
        long count = lines_take(lines).count;
        groups->is_wide |= groups->wide && starts_with(lines->line.name, "FORMAT_FEATURE_2_");
        flags[i] = read_printed_flags(
            printout, (groups->is_wide ? groups->wide : groups->narrow)->members[i].enumeration, count);
    }
    lines->is_cut_off |= !flags[FLAG_SET_COUNT - 1];
    give_flags(printout, groups, flags);
}

// False if the line in hand names no format.
static bool take_format(Printout *printout, FormatGroups *groups)
{
    PrintedLine line = lines_take(&printout->lines);
    if (!starts_with(line.name, "FORMAT_") || starts_with(line.name, "FORMAT_FEATURE_"))
        return false;
    line.name[strcspn(line.name, ",")] = '\0';
    const Enumerant *format = printed_enumerant(groups->formats, line.name);
    if (format)
        PUSH(printout->import->arena, groups->waiting, format);
    else if (!line.may_be_cut && !strstr(line.name, "UNKNOWN"))
        import_remember(printout->import, &printout->import->unknown, line.name);
    return format || !line.may_be_cut;
}

static void read_unsupported(Printout *printout, FormatGroups *groups)
{
    PrintedLines *lines = &printout->lines;
    long count = lines_take(lines).count;
    size_t found = 0;
    groups->waiting.count = 0;
    // After a gap come the formats of another GPU, perhaps.
    while (starts_with(lines->line.name, "FORMAT_") && !lines->follows_break)
        found += take_format(printout, groups);
    list_is_whole(lines, count == NO_COUNT ? 0 : count, found);
    Draft *none = yyjson_mut_uint(printout->drafts, 0);
    give_flags(printout, groups, (Draft *[]){none, none, none});
}

void read_printed_formats(Printout *printout)
{
    PrintedLines *lines = &printout->lines;
    FormatGroups groups = {registry_enum("VkFormat"), registry_struct("VkFormatProperties"),
                           registry_struct("VkFormatProperties3")};
    if (!printout->gpu.formats)
        printout->gpu.formats = ARENA_ARRAY(printout->import->arena, Draft *, groups.formats->count);
    for (lines_take(lines); lines_in_section(lines);) {
        if (lines->follows_break || starts_with(lines->line.name, "Common Format Group"))
            groups.waiting.count = 0;
        if (starts_with(lines->line.name, FLAG_HEADINGS[0]))
            read_flag_sets(printout, &groups);
        else if (starts_with(lines->line.name, "Unsupported "))
            read_unsupported(printout, &groups);
        else
            take_format(printout, &groups);
    }
    lines->is_cut_off |= groups.waiting.count > 0;
}

// vulkaninfo asks about formats that the device does not define, too.
void finish_printed_formats(Printout *printout)
{
    Import *import = printout->import;
    if (!printout->gpu.formats || !import_wants(import, (SectionOffer){"formats", NULL, &import->sources}))
        return;
    const EnumInfo *formats = registry_enum("VkFormat");
    Draft *all = draft_set(import->drafts, import->device, "formats", yyjson_mut_obj(import->drafts));
    for (size_t i = 0; i < formats->count; i++) {
        const Enumerant *format = &formats->values[i];
        Draft *structs = printout->gpu.formats[i];
        // A group's formats share its structs, which nothing changes.
        if (structs && format->value != VK_FORMAT_UNDEFINED &&
            is_provided(&import->sources, format->providers))
            yyjson_mut_obj_add_val(import->drafts, all, format->name,
                                   arena_copy(import->arena, structs, sizeof *structs));
    }
}

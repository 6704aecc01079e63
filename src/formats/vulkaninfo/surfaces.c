#include "formats/vulkaninfo/surfaces.h"

#include "formats/vulkaninfo/queries.h"
#include "formats/vulkaninfo/values.h"

enum { MAX_SURFACE_KINDS = 8 };

static const char CAPABILITIES[] = "vkGetPhysicalDeviceSurfaceCapabilities2KHR",
                  FORMATS[] = "vkGetPhysicalDeviceSurfaceFormats2KHR",
                  PRESENT_MODES[] = "vkGetPhysicalDeviceSurfacePresentModesKHR";

// Kinds of surface that gave the same answers on one GPU.
typedef struct {
    size_t gpu_number;
    Names kinds; // such as "xcb"
} PrintedSurface;

static void add_rows(Printout *printout, PrintedSurface surface, const char *command, const Enumerant *mode,
                     Draft *output)
{
    DraftStore *drafts = printout->drafts;
    FOR_EACH (kind, surface.kinds) {
        Draft *input = yyjson_mut_obj(drafts);
        draft_set(drafts, input, "surface", draft_text(drafts, *kind));
        if (mode)
            yyjson_mut_obj_add_str(drafts, yyjson_mut_obj_add_obj(drafts, input, "VkSurfacePresentModeKHR"),
                                   "presentMode", mode->name);
        add_query_row(printout, surface.gpu_number, command, input, yyjson_mut_val_mut_copy(drafts, output));
    }
}

static Draft *read_formats(Printout *printout)
{
    PrintedLines *lines = &printout->lines;
    const StructInfo *structure = registry_struct("VkSurfaceFormatKHR");
    long count = lines_take(lines).count;
    Draft *formats = yyjson_mut_arr(printout->drafts);
    while (starts_with(lines->line.name, "SurfaceFormat")) {
        lines_take(lines);
        draft_set(printout->drafts, yyjson_mut_arr_add_obj(printout->drafts, formats), "surfaceFormat",
                  finished_struct(printout, structure, read_printed_members(printout, structure)));
    }
    // Some releases state no count, or 0, for formats that they do not list.
    return list_is_whole(lines, count, yyjson_mut_arr_size(formats)) && yyjson_mut_arr_size(formats) ? formats
                                                                                                     : NULL;
}

static Draft *read_present_modes(Printout *printout)
{
    const MemberInfo *mode = &registry_query(PRESENT_MODES)->outputs[0];
    Draft *printed = read_printed_value(printout, mode);
    Draft *modes = yyjson_mut_is_arr(printed) ? yyjson_mut_arr(printout->drafts) : NULL;
    DRAFT_EACH (item, printed)
        if (!draft_append(modes, finished_scalar(printout, mode, item)))
            return NULL;
    return modes;
}

// Its members, and the structs that are chained to it.
static Draft *read_capabilities(Printout *printout)
{
    PrintedLines *lines = &printout->lines;
    const StructInfo *head = registry_struct("VkSurfaceCapabilities2KHR"), *base = head->members[0].structure;
    Draft *structs = yyjson_mut_obj(printout->drafts), *output = yyjson_mut_obj(printout->drafts);
    draft_set(printout->drafts, output, head->members[0].name,
              finished_struct(printout, base, read_printed_struct(printout, base)));
    while (lines_in_section(lines) && lines_at_struct(lines))
        add_printed_struct(printout, structs);
    DRAFT_EACH_KEY (name, members, structs)
        if (struct_extends(registry_struct(name), head))
            draft_set(printout->drafts, output, name,
                      finished_struct(printout, registry_struct(name), members));
    return output;
}

// VK_KHR_xcb_surface gives "xcb".
static void add_kind(Printout *printout, PrintedSurface *surface, const char *extension)
{
    Names words = split(printout->import->arena, extension, "_");
    if (words.count == 4 && equals(words.items[3], "surface") && surface->kinds.count < MAX_SURFACE_KINDS)
        PUSH(printout->import->arena, surface->kinds, words.items[2]);
}

void read_printed_surfaces(Printout *printout)
{
    PrintedLines *lines = &printout->lines;
    PrintedSurface surface = {0};
    for (lines_take(lines); lines_in_section(lines);) {
        const Enumerant *mode = printed_enumerant(registry_enum("VkPresentModeKHR"), lines->line.name);
        if (equals(lines->line.name, "Formats")) {
            add_rows(printout, surface, FORMATS, NULL, read_formats(printout));
        } else if (equals(lines->line.name, "Present Modes")) {
            add_rows(printout, surface, PRESENT_MODES, NULL, read_present_modes(printout));
        } else if (mode || equals(lines->line.name, "VkSurfaceCapabilitiesKHR")) {
            add_rows(printout, surface, CAPABILITIES, mode, read_capabilities(printout));
        } else {
            PrintedLine line = lines_take(lines);
            if (equals(line.name, "GPU id") && line.value)
                surface = (PrintedSurface){strtoul(line.value, NULL, 10)};
            else if (!line.value || equals(line.name, "Surface type"))
                add_kind(printout, &surface, OR_ELSE(line.value, line.name));
        }
    }
}

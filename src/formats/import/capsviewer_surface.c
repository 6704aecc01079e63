#include "formats/import/capsviewer_surface.h"

#include "base/strings.h"
#include "formats/import/coerce.h"
#include "formats/import/structs.h"

// VK_KHR_win32_surface gives "win32".
static const char *surface_name(Arena *arena, const char *extension)
{
    Names words = split(arena, extension ? extension : "", "_");
    return words.count > 2 ? words.items[2] : NULL;
}

static Draft *wrapped(Import *import, const char *key, const char *structure, Json *members)
{
    Draft *wrapper = yyjson_mut_obj(import->drafts);
    draft_set(import->drafts, wrapper, key, import_struct(import, registry_struct(structure), members));
    return wrapper;
}

static Draft *surface_formats(Import *import, Json *given)
{
    Draft *formats = yyjson_is_arr(given) ? yyjson_mut_arr(import->drafts) : NULL;
    JSON_EACH (format, given)
        draft_append(formats, wrapped(import, "surfaceFormat", "VkSurfaceFormatKHR", format));
    return formats;
}

static Draft *present_modes(Import *import, Json *given)
{
    MemberInfo type = {.enumeration = registry_enum("VkPresentModeKHR"),
                       .size = sizeof(VkPresentModeKHR),
                       .kind = MEMBER_ENUM};
    Draft *modes = yyjson_is_arr(given) ? yyjson_mut_arr(import->drafts) : NULL;
    JSON_EACH (mode, given)
        if (!draft_append(modes, coerce_scalar(import, &type, mode)))
            return NULL;
    return modes;
}

void import_capsviewer_surface(Import *import, Json *root)
{
    // The window's writer misspells the key, and the command line's does not.
    Json *surface = JSON_AT(root, "surfacecapabilites");
    if (!surface)
        surface = JSON_AT(root, "surfaceCapabilities");
    if (!yyjson_is_true(JSON_AT(surface, "validSurface")) ||
        !import_wants(import, (SectionOffer){"queries", surface}))
        return;
    const struct {
        const char *query;
        Draft *output;
    } answers[] = {
        {"vkGetPhysicalDeviceSurfaceCapabilities2KHR",
         wrapped(import, "surfaceCapabilities", "VkSurfaceCapabilitiesKHR", surface)},
        {"vkGetPhysicalDeviceSurfaceFormats2KHR",
         surface_formats(import, JSON_AT(surface, "surfaceformats"))},
        {"vkGetPhysicalDeviceSurfacePresentModesKHR",
         present_modes(import, JSON_AT(surface, "presentmodes"))},
    };
    DraftStore *drafts = import->drafts;
    Draft *queries = draft_set(drafts, import->device, "queries", yyjson_mut_obj(drafts));
    for (size_t i = 0; i < COUNT_OF(answers); i++) {
        Draft *row =
            yyjson_mut_arr_add_obj(drafts, yyjson_mut_obj_add_arr(drafts, queries, answers[i].query));
        import_set_text(import, yyjson_mut_obj_add_obj(drafts, row, "input"), "surface",
                        surface_name(import->arena, JSON_STRING(surface, "surfaceExtension")));
        draft_set(drafts, row, "output", answers[i].output ? answers[i].output : yyjson_mut_null(drafts));
    }
}

// Inputs that range over displays, planes, modes and surfaces.
#include "worker/inputs.h"

void displays(Session *session, Draft *inputs)
{
    DRAFT_EACH (entry, earlier_answer(session, QUERY_DISPLAYS))
        copy_into(session, add_input(session, inputs, NULL), "display",
                  DRAFT_AT(entry, "displayProperties", "display"));
}

void display_planes(Session *session, Draft *inputs)
{
    for (size_t i = 0; i < yyjson_mut_arr_size(earlier_answer(session, QUERY_PLANES)); i++)
        yyjson_mut_obj_add_uint(session->drafts, add_input(session, inputs, NULL), "planeIndex", i);
}

static bool contains(Draft *array, Draft *value)
{
    DRAFT_EACH (item, array)
        if (yyjson_mut_equals(item, value))
            return true;
    return false;
}

// Each mode of each display, on the planes that can show that display.
void modes_on_planes(Session *session, Draft *inputs)
{
    DRAFT_EACH (display, earlier_answer(session, QUERY_DISPLAY_MODES))
        DRAFT_EACH (plane, earlier_answer(session, QUERY_PLANE_DISPLAYS)) {
            if (!contains(DRAFT_AT(plane, "output"), DRAFT_AT(display, "input", "display")))
                continue;
            DRAFT_EACH (mode, DRAFT_AT(display, "output"))
                copy_into(session, add_input(session, inputs, DRAFT_AT(plane, "input")), "mode",
                          DRAFT_AT(mode, "displayModeProperties", "displayMode"));
        }
}

static void add_for_each_family(Session *session, Draft *inputs, Draft *base)
{
    for (size_t i = 0; base && i < yyjson_mut_arr_size(earlier_answer(session, QUERY_QUEUE_FAMILIES)); i++)
        yyjson_mut_obj_add_uint(session->drafts, add_input(session, inputs, base), "queueFamilyIndex", i);
}

void families_on_xcb(Session *session, Draft *inputs)
{
    add_for_each_family(session, inputs, DRAFT_AT(session->surfaces, "xcb"));
}

void families_on_xlib(Session *session, Draft *inputs)
{
    add_for_each_family(session, inputs, DRAFT_AT(session->surfaces, "xlib"));
}

void families_on_wayland(Session *session, Draft *inputs)
{
    add_for_each_family(session, inputs, DRAFT_AT(session->surfaces, "wayland"));
}

void families_on_win32(Session *session, Draft *inputs)
{
    add_for_each_family(session, inputs, DRAFT_AT(session->surfaces, "win32"));
}

static Draft *surface_input(Session *session, const char *name)
{
    Draft *input = yyjson_mut_obj(session->drafts);
    set_named(session, input, "surface", name, false);
    return input;
}

void families_on_surfaces(Session *session, Draft *inputs)
{
    DRAFT_EACH_KEY (name, connection, session->surfaces)
        add_for_each_family(session, inputs, surface_input(session, name));
}

// The other surface queries are valid only on a surface that some queue family can present to.
void supported_surfaces(Session *session, Draft *inputs)
{
    DRAFT_EACH_KEY (name, connection, session->surfaces)
        DRAFT_EACH (row, earlier_answer(session, QUERY_SURFACE_SUPPORT))
            if (yyjson_mut_equals_str(DRAFT_AT(row, "input", "surface"), name) &&
                yyjson_mut_is_true(DRAFT_AT(row, "output"))) {
                draft_append(inputs, surface_input(session, name));
                break;
            }
}

// Windows's surface, as a program has it that takes the window's monitor for itself.
void exclusive_surfaces(Session *session, Draft *inputs)
{
    Draft *surfaces = yyjson_mut_arr(session->drafts);
    supported_surfaces(session, surfaces);
    DRAFT_EACH (surface, surfaces) {
        if (!equals(DRAFT_STRING(surface, "surface"), "win32") ||
            !sources_have(&session->sources, "VK_EXT_full_screen_exclusive"))
            continue;
        Draft *input = add_input(session, inputs, surface);
        set_named(session, add_chained(session, input, "VkSurfaceFullScreenExclusiveInfoEXT"),
                  "fullScreenExclusive", "VK_FULL_SCREEN_EXCLUSIVE_APPLICATION_CONTROLLED_EXT", false);
        set_named(session, add_chained(session, input, "VkSurfaceFullScreenExclusiveWin32InfoEXT"),
                  "hmonitor", "win32", false);
    }
}

void surfaces_and_present_modes(Session *session, Draft *inputs)
{
    supported_surfaces(session, inputs);
    exclusive_surfaces(session, inputs);
    DRAFT_EACH (row, earlier_answer(session, QUERY_PRESENT_MODES))
        DRAFT_EACH (mode, DRAFT_AT(row, "output")) {
            Draft *input = yyjson_mut_val_mut_copy(session->drafts, DRAFT_AT(row, "input"));
            Draft *chained = add_chained(session, input, "VkSurfacePresentModeEXT");
            if (!chained || !provided_value(session, yyjson_mut_get_str(mode)))
                continue;
            copy_into(session, chained, "presentMode", mode);
            draft_append(inputs, input);
        }
}

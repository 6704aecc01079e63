#include "worker/surfaces.h"

#include "base/strings.h"
#include "os/os.h"

enum { WINDOW_SIDE = 256 };

typedef struct {
    Session *session;
    const char *name;
    void *library;
    Draft *connection; // the inputs of its PresentationSupport query
    VkSurfaceKHR surface;
} Opening;

#define CALL(opening, Result, function, ...)                                                                 \
    ((Result(*)(__VA_ARGS__))os_function((opening)->library, #function))

// From here on a crash is the driver's, and no longer the window system's.
static bool create_surface(Opening *opening, const char *command, const void *info)
{
    typedef VkResult(VKAPI_PTR * Create)(VkInstance, const void *, const void *, VkSurfaceKHR *);
    Session *session = opening->session;
    if (fault_ruling_out(session, STEP_QUERY, command, 0, NULL))
        return false;
    begin_step(session, STEP_QUERY, command, 0, NULL, NULL);
    Create create = (Create)session->get_command(session->instance, command);
    return create && create(session->instance, info, NULL, &opening->surface) == VK_SUCCESS;
}

static void add_connection(Opening *opening, const char *parameter, const char *type_name, void *connection)
{
    name_handle(opening->session, type_name, (uintptr_t)connection, opening->name);
    yyjson_mut_obj_add_str(opening->session->drafts, opening->connection, parameter, opening->name);
}

// The start of xcb_screen_t and xcb_screen_iterator_t, whose layouts X11's protocol and libxcb fix.
typedef struct {
    uint32_t root, colormap, white, black, input_masks;
    uint16_t sizes[6];
    uint32_t root_visual;
} XcbScreen;

typedef struct {
    XcbScreen *data;
    int remaining, index;
} XcbScreens;

// Not a plain number: 32-bit x86 returns even the smallest struct through a hidden pointer.
typedef struct {
    unsigned sequence;
} XcbCookie;

static bool open_xcb(Opening *opening)
{
    enum { COPY_FROM_PARENT = 0, INPUT_OUTPUT = 1 };
    int number = 0;
    xcb_connection_t *connection = CALL(opening, void *, xcb_connect, const char *, int *)(NULL, &number);
    if (CALL(opening, int, xcb_connection_has_error, void *)(connection))
        return false;
    XcbScreens screens = CALL(opening, XcbScreens, xcb_setup_roots_iterator,
                              const void *)(CALL(opening, const void *, xcb_get_setup, void *)(connection));
    for (; number > 0; number--)
        CALL(opening, void, xcb_screen_next, XcbScreens *)(&screens);
    uint32_t window = CALL(opening, uint32_t, xcb_generate_id, void *)(connection);
    CALL(opening, XcbCookie, xcb_create_window, void *, uint8_t, uint32_t, uint32_t, int16_t, int16_t,
         uint16_t, uint16_t, uint16_t, uint16_t, uint32_t, uint32_t, const void *)
    (connection, COPY_FROM_PARENT, window, screens.data->root, 0, 0, WINDOW_SIDE, WINDOW_SIDE, 0,
     INPUT_OUTPUT, screens.data->root_visual, 0, NULL);
    add_connection(opening, "connection", "xcb_connection_t", connection);
    yyjson_mut_obj_add_uint(opening->session->drafts, opening->connection, "visual_id",
                            screens.data->root_visual);
    VkXcbSurfaceCreateInfoKHR info = {VK_STRUCTURE_TYPE_XCB_SURFACE_CREATE_INFO_KHR, .connection = connection,
                                      .window = window};
    return create_surface(opening, "vkCreateXcbSurfaceKHR", &info);
}

static bool open_xlib(Opening *opening)
{
    Display *display = CALL(opening, void *, XOpenDisplay, const char *)(NULL);
    if (!display)
        return false;
    Window window = CALL(opening, Window, XCreateSimpleWindow, void *, Window, int, int, unsigned, unsigned,
                         unsigned, unsigned long,
                         unsigned long)(display, CALL(opening, Window, XDefaultRootWindow, void *)(display),
                                        0, 0, WINDOW_SIDE, WINDOW_SIDE, 0, 0, 0);
    CALL(opening, int, XSync, void *, int)(display, false);
    void *visual = CALL(opening, void *, XDefaultVisual, void *,
                        int)(display, CALL(opening, int, XDefaultScreen, void *)(display));
    add_connection(opening, "dpy", "Display", display);
    yyjson_mut_obj_add_uint(opening->session->drafts, opening->connection, "visualID",
                            CALL(opening, VisualID, XVisualIDFromVisual, void *)(visual));
    VkXlibSurfaceCreateInfoKHR info = {VK_STRUCTURE_TYPE_XLIB_SURFACE_CREATE_INFO_KHR, .dpy = display,
                                       .window = window};
    return create_surface(opening, "vkCreateXlibSurfaceKHR", &info);
}

static void note_compositor(void *data, void *registry, uint32_t name, const char *interface,
                            uint32_t version)
{
    (void)registry, (void)version;
    if (equals(interface, "wl_compositor"))
        *(uint32_t *)data = name;
}

static void ignore_removal(void *data, void *registry, uint32_t name)
{
    (void)data, (void)registry, (void)name;
}

static bool open_wayland(Opening *opening)
{
    enum { DISPLAY_GET_REGISTRY = 1, REGISTRY_BIND = 0, COMPOSITOR_CREATE_SURFACE = 0, VERSION = 1 };
    static const struct {
        TYPE_OF(&note_compositor) global;
        TYPE_OF(&ignore_removal) global_remove;
    } LISTENER = {note_compositor, ignore_removal};
    static uint32_t compositor_name; // the listener outlives this call

    wl_display *display = CALL(opening, void *, wl_display_connect, const char *)(NULL);
    if (!display)
        return false;
    void *(*request)(void *, uint32_t, const void *, uint32_t, ...) =
        CALL(opening, void *, wl_proxy_marshal_constructor_versioned, void *, uint32_t, const void *,
             uint32_t, ...);
    void *registry = request(display, DISPLAY_GET_REGISTRY,
                             os_library_data(opening->library, "wl_registry_interface"), VERSION, NULL);
    CALL(opening, int, wl_proxy_add_listener, void *, const void *, void *)
    (registry, &LISTENER, &compositor_name);
    if (CALL(opening, int, wl_display_roundtrip, void *)(display) < 0 || !compositor_name)
        return false;
    void *compositor =
        request(registry, REGISTRY_BIND, os_library_data(opening->library, "wl_compositor_interface"),
                VERSION, compositor_name, "wl_compositor", VERSION, NULL);
    wl_surface *surface = request(compositor, COMPOSITOR_CREATE_SURFACE,
                                  os_library_data(opening->library, "wl_surface_interface"), VERSION, NULL);
    add_connection(opening, "display", "wl_display", display);
    VkWaylandSurfaceCreateInfoKHR info = {VK_STRUCTURE_TYPE_WAYLAND_SURFACE_CREATE_INFO_KHR,
                                          .display = display, .surface = surface};
    return create_surface(opening, "vkCreateWaylandSurfaceKHR", &info);
}

static bool open_win32(Opening *opening)
{
    OsWindow window;
    if (!os_open_window(WINDOW_SIDE, &window))
        return false;
    name_handle(opening->session, "HMONITOR", (uintptr_t)window.monitor, opening->name);
    VkWin32SurfaceCreateInfoKHR info = {VK_STRUCTURE_TYPE_WIN32_SURFACE_CREATE_INFO_KHR,
                                        .hinstance = window.program, .hwnd = window.window};
    return create_surface(opening, "vkCreateWin32SurfaceKHR", &info);
}

static bool open_headless(Opening *opening)
{
    VkHeadlessSurfaceCreateInfoEXT info = {VK_STRUCTURE_TYPE_HEADLESS_SURFACE_CREATE_INFO_EXT};
    return create_surface(opening, "vkCreateHeadlessSurfaceEXT", &info);
}

typedef struct {
    const char *name, *extension, *variable, *library;
    bool (*open)(Opening *opening);
} WindowSystem;

static const WindowSystem WINDOW_SYSTEMS[] = {
    {"xcb", "VK_KHR_xcb_surface", "DISPLAY", "libxcb.so.1", open_xcb},
    {"xlib", "VK_KHR_xlib_surface", "DISPLAY", "libX11.so.6", open_xlib},
    {"wayland", "VK_KHR_wayland_surface", "WAYLAND_DISPLAY", "libwayland-client.so.0", open_wayland},
    {"win32", "VK_KHR_win32_surface", NULL, NULL, open_win32},
    {"headless", "VK_EXT_headless_surface", NULL, NULL, open_headless},
};

// Why there is no surface, or NULL.
static const char *try_to_open(Opening *opening, const WindowSystem *system)
{
    Session *session = opening->session;
    const char *address = system->variable ? os_variable(system->variable) : "";
    if (system->variable && (!address || !*address))
        return arena_printf(session->arena, "%s is not set", system->variable);
    const Fault *fault = fault_ruling_out(session, STEP_WINDOW_SYSTEM, system->name, 0, NULL);
    if (fault)
        return arena_printf(session->arena, "opening it %s", fault->cause);
    begin_step(session, STEP_WINDOW_SYSTEM, system->name, 0, NULL, NULL);
    if (system->library && !(opening->library = os_open_library(system->library)))
        return arena_printf(session->arena, "%s is not installed", system->library);
    if (system->open(opening))
        return NULL;
    bool connected = !system->variable || yyjson_mut_obj_size(opening->connection);
    return connected ? "it could not be created"
                     : arena_printf(session->arena, "nothing answers at %s=%s", system->variable, address);
}

void open_surfaces(Session *session)
{
    session->surfaces = yyjson_mut_obj(session->drafts);
    for (const WindowSystem *system = WINDOW_SYSTEMS; system < WINDOW_SYSTEMS + COUNT_OF(WINDOW_SYSTEMS);
         system++) {
        if (!sources_have(&session->sources, system->extension))
            continue;
        Opening opening = {session, system->name, .connection = yyjson_mut_obj(session->drafts)};
        const char *reason = try_to_open(&opening, system);
        if (reason) {
            complain_of(session, PROBLEM_NO_WINDOW_SYSTEM, system->name, "There is no %s surface: %s.",
                        system->name, reason);
            continue;
        }
        name_handle(session, "VkSurfaceKHR", (uint64_t)opening.surface, system->name);
        draft_set(session->drafts, session->surfaces, system->name, opening.connection);
    }
}

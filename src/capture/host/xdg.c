// The folders of the XDG Base Directory Specification, in the order in which the loader searches them.
#include "base/strings.h"
#include "capture/host/platform.h"
#include "os/os.h"

static const char *const SUBPATHS[] = {
    [LOADER_DRIVERS] = "vulkan/icd.d",
    [LOADER_IMPLICIT_LAYERS] = "vulkan/implicit_layer.d",
    [LOADER_SETTINGS] = "vulkan/loader_settings.d/vk_loader_settings.json",
    [LOADER_FIXED_SETTINGS] = "vulkan/loader_settings.d/vk_loader_settings.json",
};

typedef struct {
    const char *variable, *fallback;
    bool is_in_home;
} XdgRoot;

static const XdgRoot CONFIG_HOME = {"XDG_CONFIG_HOME", "/.config", true},
                     CONFIG_DIRS = {"XDG_CONFIG_DIRS", "/etc/xdg"}, ETC = {NULL, "/usr/local/etc:/etc"},
                     DATA_HOME = {"XDG_DATA_HOME", "/.local/share", true},
                     DATA_DIRS = {"XDG_DATA_DIRS", "/usr/local/share:/usr/share"};

static const XdgRoot *const ORDERS[][6] = {
    [LOADER_DRIVERS] = {&CONFIG_HOME, &CONFIG_DIRS, &ETC, &DATA_HOME, &DATA_DIRS},
    [LOADER_IMPLICIT_LAYERS] = {&CONFIG_HOME, &CONFIG_DIRS, &ETC, &DATA_HOME, &DATA_DIRS},
    [LOADER_SETTINGS] = {&CONFIG_HOME, &DATA_HOME, &CONFIG_DIRS, &ETC, &DATA_DIRS},
    [LOADER_FIXED_SETTINGS] = {&ETC},
};

const char *loader_variable(const char *name)
{
    const char *value = name ? os_variable(name) : NULL;
    return value && !os_is_elevated() ? value : NULL;
}

Names xdg_loader_files(Arena *arena, LoaderFileKind kind)
{
    Names places = {0};
    for (const XdgRoot *const *root = ORDERS[kind]; *root; root++) {
        const char *list = loader_variable((*root)->variable);
        const char *home = (*root)->is_in_home ? loader_variable("HOME") : "";
        if ((!list || !*list) && home)
            list = arena_printf(arena, "%s%s", home, (*root)->fallback);
        Names folders = split(arena, list, ":");
        FOR_EACH (folder, folders)
            PUSH(arena, places,
                 arena_printf(arena, "%s%s%s", *folder, ends_with(*folder, "/") ? "" : "/", SUBPATHS[kind]));
    }
    return places;
}

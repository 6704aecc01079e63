#include "capture/host/manifests.h"

#include <ctype.h>
#include <limits.h>

#include "base/files.h"
#include "base/strings.h"
#include "formats/json_file.h"
#include "os/os.h"

typedef struct {
    const char *subfolder, *replacing, *older_replacing, *adding;
} Search;

static const Search DRIVER_SEARCH = {"vulkan/icd.d", "VK_DRIVER_FILES", "VK_ICD_FILENAMES",
                                     "VK_ADD_DRIVER_FILES"};
static const Search LAYER_SEARCH = {"vulkan/implicit_layer.d", "VK_IMPLICIT_LAYER_PATH", NULL,
                                    "VK_ADD_IMPLICIT_LAYER_PATH"};

static const struct {
    const char *variable, *fallback;
    bool is_in_home;
} SEARCH_ORDER[] = {
    {"XDG_CONFIG_HOME", "/.config", true},
    {"XDG_CONFIG_DIRS", "/etc/xdg"},
    {NULL, "/usr/local/etc:/etc"},
    {"XDG_DATA_HOME", "/.local/share", true},
    {"XDG_DATA_DIRS", "/usr/local/share:/usr/share"},
};

// The loader, too, ignores these in an elevated process.
static const char *setting(const char *variable)
{
    return variable && !os_is_elevated() ? os_variable(variable) : NULL;
}

static Names places_to_search(Arena *arena, const Search *search)
{
    const char *replacement =
        setting(search->replacing) ? setting(search->replacing) : setting(search->older_replacing);
    if (replacement)
        return split(arena, replacement, ":");
    Names places = split(arena, setting(search->adding), ":");
    for (size_t i = 0; i < COUNT_OF(SEARCH_ORDER); i++) {
        const char *list = setting(SEARCH_ORDER[i].variable),
                   *home = SEARCH_ORDER[i].is_in_home ? setting("HOME") : "";
        if ((!list || !*list) && home)
            list = arena_printf(arena, "%s%s", home, SEARCH_ORDER[i].fallback);
        Names roots = split(arena, list, ":");
        FOR_EACH (root, roots)
            PUSH(arena, places,
                 arena_printf(arena, "%s%s%s", *root, ends_with(*root, "/") ? "" : "/", search->subfolder));
    }
    return places;
}

static void add_once(Arena *arena, Names *paths, const char *path)
{
    if (ends_with(path, ".json") && !names_contain(*paths, path))
        PUSH(arena, *paths, path);
}

static Names find_files(Arena *arena, const Search *search)
{
    Names paths = {0}, places = places_to_search(arena, search);
    FOR_EACH (place, places) {
        Names names;
        if (!list_folder(arena, *place, &names))
            add_once(arena, &paths, *place);
        FOR_EACH (name, names)
            add_once(arena, &paths, arena_printf(arena, "%s/%s", *place, *name));
    }
    return paths;
}

static const char *lower_case(Arena *arena, const char *text)
{
    char *lower = arena_strdup(arena, text);
    for (char *at = lower; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return lower;
}

static bool matches_any(Arena *arena, Names patterns, const char *name)
{
    FOR_EACH (pattern, patterns)
        if (equals(*pattern, "~all~") || matches_glob(lower_case(arena, name), lower_case(arena, *pattern)))
            return true;
    return false;
}

static bool is_filtered_out(Arena *arena, const char *path)
{
    Names selected = split(arena, setting("VK_LOADER_DRIVERS_SELECT"), ",");
    return selected.count
               ? !matches_any(arena, selected, file_name(path))
               : matches_any(arena, split(arena, setting("VK_LOADER_DRIVERS_DISABLE"), ","), file_name(path));
}

static Manifest read_driver(Arena *arena, const char *path)
{
    Error error = {"it names no library_path"};
    Json *driver = JSON_AT(json_file_load(arena, path, &error), "ICD");
    Manifest manifest = {path, JSON_STRING(driver, "library_path")};
    if (!manifest.library || !*manifest.library)
        return (Manifest){path, .status = DRIVER_INVALID_MANIFEST,
                          .detail = arena_strdup(arena, error.message)};
    if (*manifest.library != '/' && strchr(manifest.library, '/'))
        manifest.library =
            arena_printf(arena, "%.*s%s", (int)(file_name(path) - path), path, manifest.library);
    manifest.known = known_driver(manifest.library);
    const char *bits = JSON_STRING(driver, "library_arch");
    if (is_filtered_out(arena, path))
        manifest.status = DRIVER_DISABLED;
    else if (bits && strtoul(bits, NULL, 10) != sizeof(void *) * CHAR_BIT)
        manifest.status = DRIVER_OTHER_ARCHITECTURE;
    return manifest;
}

Manifests find_drivers(Arena *arena)
{
    Manifests manifests = {0};
    Names paths = find_files(arena, &DRIVER_SEARCH);
    FOR_EACH (path, paths) {
        Manifest *manifest = ARENA_NEW(arena, Manifest);
        *manifest = read_driver(arena, *path);
        PUSH(arena, manifests, manifest);
    }
    return manifests;
}

static void add_if_active(Arena *arena, Layers *layers, const char *path, Json *entry)
{
    Layer layer = {JSON_STRING(entry, "name"), path};
    bool is_active = layer.name;
    JSON_EACH_KEY (variable, value, JSON_AT(entry, "enable_environment"))
        is_active &= equals(os_variable(variable), yyjson_get_str(value));
    JSON_EACH_KEY (variable, value, JSON_AT(entry, "disable_environment"))
        layer.off_switch = variable;
    FOR_EACH (earlier, *layers)
        is_active &= !equals(earlier->name, layer.name);
    // The loader skips an implicit layer that cannot be turned off.
    if (is_active && layer.off_switch && !os_variable(layer.off_switch))
        PUSH(arena, *layers, layer);
}

Layers find_implicit_layers(Arena *arena)
{
    Layers layers = {0};
    Names paths = find_files(arena, &LAYER_SEARCH);
    FOR_EACH (path, paths) {
        Json *manifest = json_file_load(arena, *path, &(Error){0});
        add_if_active(arena, &layers, *path, JSON_AT(manifest, "layer"));
        JSON_EACH (entry, JSON_AT(manifest, "layers"))
            add_if_active(arena, &layers, *path, entry);
    }
    return layers;
}

bool layer_may_hide_devices(const Layer *layer)
{
    return !equals(layer->name, "VK_LAYER_MESA_device_select") || os_variable("MESA_VK_DEVICE_SELECT") ||
           os_variable("MESA_VK_DEVICE_SELECT_FORCE_DEFAULT_DEVICE") || os_variable("DRI_PRIME");
}

static const char *first_set(const char *const *variables)
{
    return !*variables || os_variable(*variables) ? *variables : first_set(variables + 1);
}

const char *driver_filter(void)
{
    return first_set((const char *[]){"VK_DRIVER_FILES", "VK_ICD_FILENAMES", "VK_LOADER_DRIVERS_SELECT",
                                      "VK_LOADER_DRIVERS_DISABLE", NULL});
}

const char *device_filter(void)
{
    return first_set((const char *[]){"VK_LOADER_DEVICE_ID_FILTER", "VK_LOADER_VENDOR_ID_FILTER",
                                      "VK_LOADER_DRIVER_ID_FILTER", NULL});
}

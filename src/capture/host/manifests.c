#include "capture/host/manifests.h"

#include <limits.h>

#include "base/files.h"
#include "base/strings.h"
#include "capture/host/filters.h"
#include "capture/host/platform.h"
#include "formats/json_file.h"
#include "os/os.h"

enum { LONGEST_SETTINGS_FILE = 1 << 20 };

static Names paths_in_variable(Arena *arena, const char *variable)
{
    return split(arena, loader_variable(variable), os_list_separator);
}

static void add_once(Arena *arena, Names *paths, const char *path)
{
    if (ends_with(path, ".json") && !names_contain(*paths, path))
        PUSH(arena, *paths, path);
}

static void add_manifests_in(Arena *arena, Names *paths, Names places)
{
    FOR_EACH (place, places) {
        Names names;
        if (!list_folder(arena, *place, &names))
            add_once(arena, paths, *place);
        const char *slash = ends_with(*place, "/") ? "" : "/";
        FOR_EACH (name, names)
            add_once(arena, paths, arena_printf(arena, "%s%s%s", *place, slash, *name));
    }
}

// `replacing` and `adding` name variables, or are NULL.
static Names find_manifests(Arena *arena, LoaderFileKind kind, const char *replacing, const char *adding)
{
    Names paths = {0};
    bool is_replaced = loader_variable(replacing);
    add_manifests_in(arena, &paths, paths_in_variable(arena, is_replaced ? replacing : adding));
    if (!is_replaced)
        add_manifests_in(arena, &paths, host_platform.loader_files(arena, kind));
    return paths;
}

static const char *first_existing(Names paths)
{
    FOR_EACH (path, paths)
        if (os_can_access(*path, OS_EXISTS))
            return *path;
    return NULL;
}

// Settings with "app_keys" apply only to the programs named there.
static Json *settings_for_every_program(Json *file)
{
    JSON_EACH (settings, JSON_AT(file, "settings_array"))
        if (!JSON_AT(settings, "app_keys"))
            return settings;
    return JSON_AT(file, "settings", "app_keys") ? NULL : JSON_AT(file, "settings");
}

LoaderSettings find_loader_settings(Arena *arena)
{
    const char *path = first_existing(host_platform.loader_files(arena, LOADER_SETTINGS));
    // As the loader reads it: a byte order mark is allowed, but not UTF-16 or comments.
    const char *text = path ? read_small_file(arena, path, LONGEST_SETTINGS_FILE) : NULL;
    if (starts_with(text, "\xef\xbb\xbf"))
        text += strlen("\xef\xbb\xbf");
    Json *file = text ? json_parse(arena, text, strlen(text)) : NULL;
    Json *chosen = JSON_AT(file, "file_format_version") ? settings_for_every_program(file) : NULL;
    LoaderSettings settings = {
        path, .is_exclusive = yyjson_is_true(JSON_AT(chosen, "additional_drivers_use_exclusively")),
        .picks_devices = yyjson_is_arr(JSON_AT(chosen, "device_configurations"))};
    JSON_EACH (driver, JSON_AT(chosen, "additional_drivers"))
        if (JSON_STRING(driver, "path"))
            PUSH(arena, settings.drivers, JSON_STRING(driver, "path"));
    JSON_EACH (layer, JSON_AT(chosen, "layers"))
        settings.forces_layers |= equals(JSON_STRING(layer, "control"), "on");
    if (!steers_drivers(&settings) && !settings.forces_layers)
        return (LoaderSettings){0};
    settings.can_be_escaped = !first_existing(host_platform.loader_files(arena, LOADER_FIXED_SETTINGS));
    return settings;
}

const char *search_override(const LoaderSettings *settings)
{
    if (settings->picks_devices)
        return NULL;
    if (loader_variable("VK_DRIVER_FILES"))
        return "VK_DRIVER_FILES";
    return loader_variable("VK_ICD_FILENAMES") ? "VK_ICD_FILENAMES" : NULL;
}

static Manifest *read_driver(Arena *arena, const char *path)
{
    Error error = {"it names no library_path"};
    Json *driver = JSON_AT(json_file_load(arena, path, &error), "ICD");
    const char *library = JSON_STRING(driver, "library_path"), *bits = JSON_STRING(driver, "library_arch");
    Manifest *manifest = ARENA_NEW(arena, Manifest);
    if (!library || !*library) {
        *manifest =
            (Manifest){path, .status = DRIVER_INVALID_MANIFEST, .detail = arena_strdup(arena, error.message)};
        return manifest;
    }
    if (!os_is_absolute(library) && file_name(library) != library)
        library = arena_printf(arena, "%.*s%s", (int)(file_name(path) - path), path, library);
    *manifest = (Manifest){path, library, known_driver(library)};
    if (bits && strtoul(bits, NULL, 10) != sizeof(void *) * CHAR_BIT)
        manifest->status = DRIVER_OTHER_ARCHITECTURE;
    return manifest;
}

static const char *what_disables(Arena *arena, const char *path, const LoaderSettings *settings)
{
    if (settings->is_exclusive && !names_contain(settings->drivers, path))
        return settings->path;
    return settings->picks_devices ? NULL : filter_against_driver(arena, path);
}

bool add_driver(Arena *arena, Manifests *manifests, const char *path, const LoaderSettings *settings)
{
    FOR_EACH (earlier, *manifests)
        if (equals((*earlier)->path, path))
            return false;
    Manifest *manifest = read_driver(arena, path);
    const char *disabler = what_disables(arena, path, settings);
    if (disabler && is_loadable(manifest)) {
        manifest->status = DRIVER_DISABLED;
        manifest->detail = disabler;
    }
    PUSH(arena, *manifests, manifest);
    return true;
}

Manifests find_drivers(Arena *arena, const LoaderSettings *settings)
{
    Manifests manifests = {0};
    FOR_EACH (path, settings->drivers)
        add_driver(arena, &manifests, *path, settings);
    Names paths = find_manifests(arena, LOADER_DRIVERS, search_override(settings),
                                 settings->picks_devices ? NULL : "VK_ADD_DRIVER_FILES");
    FOR_EACH (path, paths)
        add_driver(arena, &manifests, *path, settings);
    return manifests;
}

Manifests find_installed_drivers(Arena *arena)
{
    Manifests manifests = {0};
    Names paths = find_manifests(arena, LOADER_DRIVERS, NULL, NULL);
    FOR_EACH (path, paths)
        PUSH(arena, manifests, read_driver(arena, *path));
    return manifests;
}

#define MESA_DEVICE_SELECT "VK_LAYER_MESA_device_select"

// The variable that makes a device-selecting layer hide devices, and not only reorder them; or NULL. With
// "list", Mesa's prints the devices and ends the program
// (https://github.com/pythonlover02/volt-gui/issues/49).
static const char *hiding_variable(const char *layer_name)
{
    static const struct {
        const char *layer, *variable, *pattern;
    } SWITCHES[] = {
        {MESA_DEVICE_SELECT, "MESA_VK_DEVICE_SELECT", "list"},
        {MESA_DEVICE_SELECT, "MESA_VK_DEVICE_SELECT_FORCE_DEFAULT_DEVICE", "[!0]*"},
        {MESA_DEVICE_SELECT, "MESA_VK_DEVICE_SELECT", "*!"},
        {MESA_DEVICE_SELECT, "DRI_PRIME", "*!"},
        {"VK_LAYER_NV_optimus", "__VK_LAYER_NV_optimus", "*_only"},
    };
    for (size_t i = 0; i < COUNT_OF(SWITCHES); i++) {
        const char *value = os_variable(SWITCHES[i].variable);
        if (value && equals(SWITCHES[i].layer, layer_name) && matches_glob(value, SWITCHES[i].pattern))
            return SWITCHES[i].variable;
    }
    return NULL;
}

bool layer_may_hide_devices(const ImplicitLayer *layer)
{
    return layer->hiding_variable || (!layer->forced_by && !equals(layer->name, MESA_DEVICE_SELECT));
}

static void add_if_active(Arena *arena, ImplicitLayers *layers, const char *path, Json *entry)
{
    const char *name = JSON_STRING(entry, "name");
    ImplicitLayer layer = {name, path, .hiding_variable = hiding_variable(name)};
    bool is_active = name && !filter_against_layer(arena, name);
    JSON_EACH_KEY (variable, value, JSON_AT(entry, "enable_environment"))
        is_active &= equals(os_variable(variable), yyjson_get_str(value));
    JSON_EACH_KEY (variable, value, JSON_AT(entry, "disable_environment"))
        layer.off_switch = variable;
    FOR_EACH (earlier, *layers)
        is_active &= !equals(earlier->name, name);
    // The loader skips an implicit layer that cannot be turned off.
    if (is_active && layer.off_switch && !os_variable(layer.off_switch))
        PUSH(arena, *layers, layer);
}

ImplicitLayers find_implicit_layers(Arena *arena)
{
    static const char *const FORCING[] = {"VK_INSTANCE_LAYERS", "VK_LOADER_LAYERS_ENABLE"};
    ImplicitLayers layers = {0};
    for (size_t i = 0; i < COUNT_OF(FORCING); i++)
        if (os_variable(FORCING[i]) && *os_variable(FORCING[i]))
            PUSH(arena, layers, {os_variable(FORCING[i]), FORCING[i], .forced_by = FORCING[i]});
    Names paths =
        find_manifests(arena, LOADER_IMPLICIT_LAYERS, "VK_IMPLICIT_LAYER_PATH", "VK_ADD_IMPLICIT_LAYER_PATH");
    FOR_EACH (path, paths) {
        Json *manifest = json_file_load(arena, *path, &(Error){0});
        add_if_active(arena, &layers, *path, JSON_AT(manifest, "layer"));
        JSON_EACH (entry, JSON_AT(manifest, "layers"))
            add_if_active(arena, &layers, *path, entry);
    }
    return layers;
}

#include "formats/requirements/installed.h"

#include "base/files.h"
#include "base/strings.h"
#include "formats/json_file.h"
#include "os/os.h"

// Vulkan-Headers installs the roadmap in the first, and Vulkan-Profiles its files in the second, or on
// Windows in the SDK's Config: https://github.com/KhronosGroup/Vulkan-Profiles
static const char *const IN_DATA_FOLDER[] = {"vulkan/registry/profiles",
                                             "vulkan/config/VK_LAYER_KHRONOS_profiles"};

static const char *below_variable(Arena *arena, const char *variable, const char *folder)
{
    const char *value = os_variable(variable);
    return value && *value ? arena_printf(arena, "%s%s", value, folder) : NULL;
}

static Names profile_folders(Arena *arena)
{
    const char *own = below_variable(arena, "XDG_DATA_HOME", ""),
               *shared = below_variable(arena, "XDG_DATA_DIRS", "");
    const char *const lists[] = {
        below_variable(arena, "VULKAN_SDK", "/share"),
        below_variable(arena, "CONDA_PREFIX", "/share"),
        own ? own : below_variable(arena, "HOME", "/.local/share"),
        OR_ELSE(shared, os_platform == OS_WINDOWS ? NULL : "/usr/local/share:/usr/share"),
    };
    Names folders = {0};
    const char *config = below_variable(arena, "VULKAN_SDK", "/Config/VK_LAYER_KHRONOS_profiles");
    if (config)
        PUSH(arena, folders, config);
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        Names data_folders = split(arena, OR_ELSE(lists[i], ""), os_list_separator);
        FOR_EACH (data, data_folders)
            for (size_t j = 0; j < COUNT_OF(IN_DATA_FOLDER); j++)
                PUSH(arena, folders, arena_printf(arena, "%s/%s", *data, IN_DATA_FOLDER[j]));
    }
    return folders;
}

static Names installed_files(Arena *arena)
{
    Names paths = {0}, folders = profile_folders(arena);
    FOR_EACH (folder, folders) {
        Names names = {0};
        list_folder(arena, *folder, &names);
        FOR_EACH (name, names)
            if (ends_with(*name, ".json"))
                PUSH(arena, paths, arena_printf(arena, "%s/%s", *folder, *name));
    }
    return paths;
}

bool is_profile_name(const char *argument)
{
    return starts_with_in_any_case(argument, "VP_") && !strchr(argument, '.') &&
           !strpbrk(argument, os_folder_separators) && !os_can_access(argument, OS_EXISTS);
}

const char *find_installed_profile(Arena *arena, const char *name, Error *error)
{
    Names paths = installed_files(arena), others = {0};
    FOR_EACH (path, paths)
        JSON_EACH_KEY (defined, contents, JSON_AT(json_file_load(arena, *path, &(Error){0}), "profiles")) {
            if (equals_in_any_case(defined, name))
                return *path;
            if (!names_contain(others, defined))
                PUSH(arena, others, defined);
        }
    FOR_EACH (path, paths)
        if (equals_in_any_case(file_name(*path), arena_printf(arena, "%s.json", name)))
            return *path;
    if (others.count)
        fail(error, "there is no file `%s`, and no installed profile of that name; there are: %s", name,
             join(arena, others, ", "));
    else
        fail(error,
             "there is no file `%s`, and no profile is installed; Vulkan's headers and its SDK bring some, "
             "in %s",
             name, join(arena, profile_folders(arena), ", "));
    return NULL;
}

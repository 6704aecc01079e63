#include "formats/requirements/profiles.h"

#include "base/strings.h"
#include "formats/load.h"
#include "formats/requirements/blocks.h"
#include "formats/requirements/installed.h"
#include "model/versions.h"

enum { MOST_ENTRIES = 1000 }; // of a file's profiles or blocks, or of a list in a profile

typedef struct {
    RequirementFile file;
    const char *given_path;
    VECTOR(CapabilityBlock *) blocks; // those loaded so far
    bool is_installed;
} ProfilesFile;

typedef struct {
    ProfilesFile *file;
    const char *name;
    Json *contents;
    size_t gathered_for; // the number of the last profile that has taken this one in
    bool is_gathering;
    bool is_asked_for; // by its name or its file's, and not merely there to be inherited
} ProfileDefinition;

typedef struct {
    Arena *arena;
    Error *error;
    VECTOR(ProfilesFile *) files;
    VECTOR(ProfileDefinition *) definitions;
    size_t profile_number;
} ProfileCatalogue;

static bool is_requirements_file(const RequirementFile *file)
{
    FileKind kind = file_kind(file->root);
    if (kind == FILE_OTHER)
        return fail_in_file(file, NULL, "this is no Vulkan Profiles file: it has no `profiles` object");
    if (kind != FILE_REQUIREMENTS && kind != FILE_EXPORTED_PROFILE)
        return fail_in_file(file, NULL,
                            "this is %s, not a requirements file; to check it, give it with --from, and to "
                            "require all that it has, convert it with --format profile",
                            file_kind_text(kind));
    Json *profiles = JSON_AT(file->root, "profiles");
    if (!yyjson_obj_size(profiles))
        return fail_in_file(file, NULL, "`profiles` is empty, so there is nothing to check");
    if (yyjson_obj_size(profiles) > MOST_ENTRIES ||
        yyjson_obj_size(JSON_AT(file->root, "capabilities")) > MOST_ENTRIES)
        return fail_in_file(file, NULL, "more than the limit of %d profiles or capability blocks",
                            MOST_ENTRIES);
    return true;
}

// Reads the file unless `bytes` has its contents, or it has been read before.
static ProfilesFile *add_file(ProfileCatalogue *catalogue, FileBytes bytes)
{
    FOR_EACH (earlier, catalogue->files)
        if (equals((*earlier)->given_path, bytes.path))
            return *earlier;
    ProfilesFile *loaded = ARENA_NEW(catalogue->arena, ProfilesFile);
    RequirementFile *file = &loaded->file;
    *loaded = (ProfilesFile){{catalogue->arena, bytes, .error = catalogue->error}, bytes.path};
    if ((!bytes.bytes && !json_file_read(file->arena, bytes.path, &file->bytes, file->error)) ||
        !(file->root = json_file_parse(file->arena, file->bytes, file->error)) || !is_requirements_file(file))
        return NULL;
    JSON_EACH_KEY (name, contents, JSON_AT(file->root, "profiles"))
        PUSH(catalogue->arena, catalogue->definitions,
             arena_copy(catalogue->arena, &(ProfileDefinition){loaded, name, contents},
                        sizeof(ProfileDefinition)));
    PUSH(catalogue->arena, catalogue->files, loaded);
    return loaded;
}

static ProfilesFile *add_installed_file(ProfileCatalogue *catalogue, const char *name)
{
    const char *path = find_installed_profile(catalogue->arena, name, catalogue->error);
    ProfilesFile *loaded = path ? add_file(catalogue, (FileBytes){path}) : NULL;
    if (loaded)
        loaded->is_installed = true;
    return loaded;
}

// Asks for the file's profile of this name, or if it has none, for all of them.
static bool ask_for(ProfileCatalogue *catalogue, const ProfilesFile *loaded, const char *name)
{
    bool has_name = false;
    FOR_EACH (definition, catalogue->definitions)
        has_name |= (*definition)->file == loaded && equals_in_any_case((*definition)->name, name);
    FOR_EACH (definition, catalogue->definitions)
        (*definition)->is_asked_for |=
            (*definition)->file == loaded && (!has_name || equals_in_any_case((*definition)->name, name));
    return loaded;
}

static const CapabilityBlock *find_block(ProfilesFile *loaded, const char *name)
{
    const RequirementFile *file = &loaded->file;
    FOR_EACH (block, loaded->blocks)
        if (equals((*block)->name, name))
            return *block;
    const char *defined = NULL;
    CapabilityBlock *block = ARENA_NEW(file->arena, CapabilityBlock);
    // A block that is written twice asks for both.
    JSON_EACH_KEY (key, contents, JSON_AT(file->root, "capabilities"))
        if (equals(key, name) && !load_block(file, defined = key, contents, block))
            return NULL;
    if (!defined) {
        fail_in_file(file, name, "there is no block `%s` in `capabilities`", name);
        return NULL;
    }
    PUSH(file->arena, loaded->blocks, block);
    return block;
}

static bool add_arm(ProfilesFile *loaded, const char *key, Json *name, Alternatives *choice)
{
    if (!yyjson_is_str(name))
        return fail_in_file(&loaded->file, key, "`%s` takes names of blocks, or lists of names", key);
    const CapabilityBlock *block = find_block(loaded, yyjson_get_str(name));
    return block && PUSH(loaded->file.arena, *choice, block);
}

static bool expect_list(const RequirementFile *file, const char *key, Json *list)
{
    if (yyjson_arr_size(list) > MOST_ENTRIES)
        return fail_in_file(file, key, "`%s` has more than the limit of %d entries", key, MOST_ENTRIES);
    return yyjson_is_arr(list) || fail_in_file(file, key, "`%s` takes a list", key);
}

static bool add_choices(ProfilesFile *loaded, const char *key, Json *list, AlternativesList *choices)
{
    if (!expect_list(&loaded->file, key, list))
        return false;
    JSON_EACH (entry, list) {
        Alternatives choice = {0};
        JSON_EACH (name, entry)
            if (!add_arm(loaded, key, name, &choice))
                return false;
        if (!choice.count && !add_arm(loaded, key, entry, &choice))
            return false;
        PUSH(loaded->file.arena, *choices, choice);
    }
    return true;
}

static bool raise_api_version(const RequirementFile *file, const char *key, Json *text,
                              VulkanProfile *profile)
{
    uint64_t parts[MOST_VERSION_PARTS];
    size_t count = parse_version(yyjson_get_str(text), parts);
    if (count < 2 || count > 3 || parts[0] > API_MAJOR(UINT32_MAX) || parts[1] > API_MINOR(UINT32_MAX))
        return fail_in_file(file, key, "`%s` takes a version such as \"1.3.204\"", key);
    // Patch releases add no capability, and Khronos's library ignores them too.
    uint32_t version = API_VERSION(parts[0], parts[1], 0);
    if (version > profile->api_version) {
        profile->api_version = version;
        profile->api_text = text;
    }
    return true;
}

// A file's own profile comes before a namesake in another.
static ProfileDefinition *find_definition(ProfileCatalogue *catalogue, const ProfilesFile *home,
                                          const char *name)
{
    ProfileDefinition *found = NULL;
    FOR_EACH (definition, catalogue->definitions)
        if (equals((*definition)->name, name) && (!found || (*definition)->file == home))
            found = *definition;
    return found;
}

static bool gather(ProfileCatalogue *catalogue, ProfileDefinition *definition, VulkanProfile *profile);

static bool inherit(ProfileCatalogue *catalogue, ProfileDefinition *heir, const char *key, Json *names,
                    VulkanProfile *profile)
{
    const RequirementFile *file = &heir->file->file;
    if (!expect_list(file, key, names))
        return false;
    JSON_EACH (entry, names) {
        const char *name = yyjson_get_str(entry);
        if (!name)
            return fail_in_file(file, key, "`%s` takes names of profiles", key);
        ProfileDefinition *parent = find_definition(catalogue, heir->file, name);
        if (!parent && heir->file->is_installed && add_installed_file(catalogue, name))
            parent = find_definition(catalogue, heir->file, name);
        if (!parent)
            return fail_in_file(file, name,
                                "%s inherits from %s, which is missing from the files given; add its file",
                                heir->name, name);
        if (parent->is_gathering)
            return fail_in_file(file, name, "inheritance loops: %s inherits from %s, which leads back to it",
                                heir->name, name);
        if (!gather(catalogue, parent, profile))
            return false;
    }
    return true;
}

static bool require_alone(Arena *arena, CapabilityBlock *block, VulkanProfile *profile)
{
    Alternatives choice = {0};
    PUSH(arena, choice, block);
    return PUSH(arena, profile->required, choice);
}

static bool gather_key(ProfileCatalogue *catalogue, ProfileDefinition *definition, const char *key,
                       Json *value, VulkanProfile *profile)
{
    static const char *const DESCRIPTIVE[] = {"version",      "label",   "description", "status",
                                              "contributors", "history", "fallback"};
    if (equals(key, "profiles"))
        return inherit(catalogue, definition, key, value, profile);
    if (equals(key, "api-version"))
        return raise_api_version(&definition->file->file, key, value, profile);
    if (equals(key, "capabilities"))
        return add_choices(definition->file, key, value, &profile->required);
    if (equals(key, "optionals"))
        return add_choices(definition->file, key, value, &profile->optional);
    if (names_contain(NAMES_OF(DESCRIPTIVE), key))
        return true;
    CapabilityBlock *block = ARENA_NEW(catalogue->arena, CapabilityBlock);
    PUSH(catalogue->arena, block->conditions,
         (Condition){CONDITION_NOT_UNDERSTOOD,
                     arena_printf(catalogue->arena, "profiles.%s.%s", definition->name, key), key, value});
    return require_alone(catalogue->arena, block, profile);
}

static bool gather(ProfileCatalogue *catalogue, ProfileDefinition *definition, VulkanProfile *profile)
{
    if (definition->gathered_for == catalogue->profile_number)
        return true;
    definition->gathered_for = catalogue->profile_number;
    if (!JSON_AT(definition->contents, "capabilities") && !JSON_AT(definition->contents, "profiles"))
        return fail_in_file(&definition->file->file, definition->name, "the profile %s has no `capabilities`",
                            definition->name);
    definition->is_gathering = true;
    JSON_EACH_KEY (key, value, definition->contents)
        if (!gather_key(catalogue, definition, key, value, profile))
            return false;
    definition->is_gathering = false;
    // A file that capsdump exported keeps apart the limits that Khronos's library would judge backwards.
    Json *corrected = JSON_AT(definition->file->file.root, "capsdump", "requires");
    CapabilityBlock *block = ARENA_NEW(catalogue->arena, CapabilityBlock);
    return !corrected || (load_block(&definition->file->file, "device", corrected, block) &&
                          require_alone(catalogue->arena, block, profile));
}

static bool is_chosen(Names chosen, const char *name)
{
    FOR_EACH (wanted, chosen)
        if (equals_in_any_case(*wanted, name))
            return true;
    return !chosen.count;
}

static bool are_all_defined(const ProfileCatalogue *catalogue, Names chosen)
{
    Names defined = {0};
    FOR_EACH (definition, catalogue->definitions)
        if ((*definition)->is_asked_for)
            PUSH(catalogue->arena, defined, (*definition)->name);
    if (chosen.count && !defined.count)
        return fail(catalogue->error, "--profile picks from Vulkan Profiles files, and none is given");
    FOR_EACH (name, chosen)
        if (!is_chosen(defined, *name))
            return fail(catalogue->error, "there is no profile `%s` in the files given; there are: %s", *name,
                        join(catalogue->arena, defined, ", "));
    return true;
}

bool read_vulkan_profiles(Arena *arena, ProfileRequest request, VulkanProfiles *profiles, Error *error)
{
    ProfileCatalogue catalogue = {arena, error};
    *profiles = (VulkanProfiles){0};
    FOR_EACH (given, request.files)
        if (is_profile_name(*given) ? !ask_for(&catalogue, add_installed_file(&catalogue, *given), *given)
                                    : !ask_for(&catalogue, add_file(&catalogue, (FileBytes){*given}), NULL))
            return false;
    FOR_EACH (document, request.documents)
        if (!ask_for(&catalogue, add_file(&catalogue, *document), NULL))
            return false;
    if (!are_all_defined(&catalogue, request.chosen))
        return false;
    // Gathering may add files, so the list may move.
    for (size_t i = 0; i < catalogue.definitions.count; i++) {
        ProfileDefinition *definition = catalogue.definitions.items[i];
        if (!definition->is_asked_for || !is_chosen(request.chosen, definition->name))
            continue;
        VulkanProfile gathered = {definition->name, JSON_STRING(definition->contents, "label"),
                                  definition->file->file.bytes.path};
        catalogue.profile_number++;
        if (!gather(&catalogue, definition, &gathered))
            return false;
        PUSH(arena, *profiles, gathered);
    }
    return true;
}

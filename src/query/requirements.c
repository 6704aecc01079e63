// Reads Vulkan Profiles files, and gathers each chosen profile with all that it inherits.
#include "base/strings.h"
#include "formats/load.h"
#include "query/demands.h"

enum { MOST_ENTRIES = 1000 }; // of a file's profiles or blocks, or of a list in a profile

typedef struct {
    RequirementFile file;
    VECTOR(Block *) blocks; // those loaded so far
} File;

typedef struct {
    File *file;
    const char *name;
    Json *contents;
    size_t gathered_for; // the number of the last profile that has taken this one in
    bool is_gathering;
} Definition;

typedef struct {
    Arena *arena;
    Error *error;
    VECTOR(Definition) definitions;
    size_t profile_number;
} Library;

static bool read_file(Library *library, const char *path)
{
    File *loaded = ARENA_NEW(library->arena, File);
    RequirementFile *file = &loaded->file;
    *file = (RequirementFile){library->arena, .error = library->error};
    if (!json_file_read(file->arena, path, &file->bytes, file->error) ||
        !(file->root = json_file_parse(file->arena, file->bytes, file->error)))
        return false;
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
    JSON_EACH_KEY (name, contents, profiles)
        PUSH(library->arena, library->definitions, (Definition){loaded, name, contents});
    return true;
}

static const Block *find_block(File *loaded, const char *name)
{
    const RequirementFile *file = &loaded->file;
    FOR_EACH (block, loaded->blocks)
        if (equals((*block)->name, name))
            return *block;
    const char *defined = NULL;
    Block *block = ARENA_NEW(file->arena, Block);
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

static bool add_arm(File *loaded, const char *key, Json *name, Choice *choice)
{
    if (!yyjson_is_str(name))
        return fail_in_file(&loaded->file, key, "`%s` takes names of blocks, or lists of names", key);
    const Block *block = find_block(loaded, yyjson_get_str(name));
    return block && PUSH(loaded->file.arena, *choice, block);
}

static bool expect_list(const RequirementFile *file, const char *key, Json *list)
{
    if (yyjson_arr_size(list) > MOST_ENTRIES)
        return fail_in_file(file, key, "`%s` has more than the limit of %d entries", key, MOST_ENTRIES);
    return yyjson_is_arr(list) || fail_in_file(file, key, "`%s` takes a list", key);
}

static bool add_choices(File *loaded, const char *key, Json *list, Choices *choices)
{
    if (!expect_list(&loaded->file, key, list))
        return false;
    JSON_EACH (entry, list) {
        Choice choice = {0};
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
                              struct Demands *demands)
{
    uint64_t parts[MOST_VERSION_PARTS];
    size_t count = parse_version(yyjson_get_str(text), parts);
    if (count < 2 || count > 3 || parts[0] > API_MAJOR(UINT32_MAX) || parts[1] > API_MINOR(UINT32_MAX))
        return fail_in_file(file, key, "`%s` takes a version such as \"1.3.204\"", key);
    // Patch releases add no capability, and Khronos's library ignores them too.
    uint32_t version = API_VERSION(parts[0], parts[1], 0);
    if (version > demands->api_version) {
        demands->api_version = version;
        demands->api_text = text;
    }
    return true;
}

// A file's own profile comes before a namesake in another.
static Definition *find_definition(Library *library, const File *home, const char *name)
{
    Definition *found = NULL;
    FOR_EACH (definition, library->definitions)
        if (equals(definition->name, name) && (!found || definition->file == home))
            found = definition;
    return found;
}

static bool gather(Library *library, Definition *definition, struct Demands *demands);

static bool inherit(Library *library, Definition *heir, const char *key, Json *names, struct Demands *demands)
{
    const RequirementFile *file = &heir->file->file;
    if (!expect_list(file, key, names))
        return false;
    JSON_EACH (entry, names) {
        const char *name = yyjson_get_str(entry);
        if (!name)
            return fail_in_file(file, key, "`%s` takes names of profiles", key);
        Definition *parent = find_definition(library, heir->file, name);
        if (!parent)
            return fail_in_file(file, name,
                                "%s inherits from %s, which is missing from the files given; add its file",
                                heir->name, name);
        if (parent->is_gathering)
            return fail_in_file(file, name, "inheritance loops: %s inherits from %s, which leads back to it",
                                heir->name, name);
        if (!gather(library, parent, demands))
            return false;
    }
    return true;
}

static bool require_alone(Arena *arena, Block *block, struct Demands *demands)
{
    Choice choice = {0};
    PUSH(arena, choice, block);
    return PUSH(arena, demands->required, choice);
}

static bool gather_key(Library *library, Definition *definition, const char *key, Json *value,
                       struct Demands *demands)
{
    static const char *const DESCRIPTIVE[] = {"version",      "label",   "description", "status",
                                              "contributors", "history", "fallback"};
    if (equals(key, "profiles"))
        return inherit(library, definition, key, value, demands);
    if (equals(key, "api-version"))
        return raise_api_version(&definition->file->file, key, value, demands);
    if (equals(key, "capabilities"))
        return add_choices(definition->file, key, value, &demands->required);
    if (equals(key, "optionals"))
        return add_choices(definition->file, key, value, &demands->optional);
    if (names_contain(NAMES_OF(DESCRIPTIVE), key))
        return true;
    Block *block = ARENA_NEW(library->arena, Block);
    PUSH(library->arena, block->conditions,
         (Condition){CONDITION_NOT_UNDERSTOOD,
                     arena_printf(library->arena, "profiles.%s.%s", definition->name, key), key, value});
    return require_alone(library->arena, block, demands);
}

static bool gather(Library *library, Definition *definition, struct Demands *demands)
{
    if (definition->gathered_for == library->profile_number)
        return true;
    definition->gathered_for = library->profile_number;
    if (!JSON_AT(definition->contents, "capabilities") && !JSON_AT(definition->contents, "profiles"))
        return fail_in_file(&definition->file->file, definition->name, "the profile %s has no `capabilities`",
                            definition->name);
    definition->is_gathering = true;
    JSON_EACH_KEY (key, value, definition->contents)
        if (!gather_key(library, definition, key, value, demands))
            return false;
    definition->is_gathering = false;
    return true;
}

static bool is_chosen(Names chosen, const char *name)
{
    FOR_EACH (wanted, chosen)
        if (equals_in_any_case(*wanted, name))
            return true;
    return !chosen.count;
}

static bool are_all_defined(const Library *library, Names chosen)
{
    Names defined = {0};
    FOR_EACH (definition, library->definitions)
        PUSH(library->arena, defined, definition->name);
    if (chosen.count && !defined.count)
        return fail(library->error, "--profile picks from Vulkan Profiles files, and none is given");
    FOR_EACH (name, chosen)
        if (!is_chosen(defined, *name))
            return fail(library->error, "there is no profile `%s` in the files given; there are: %s", *name,
                        join(library->arena, defined, ", "));
    return true;
}

static bool add_expressions(Arena *arena, RequirementSources sources, Profiles *profiles, Error *error)
{
    Block *block = ARENA_NEW(arena, Block);
    FOR_EACH (text, sources.expressions) {
        const Expression *expression = parse_expression(arena, *text, sources.report, error);
        if (!expression)
            return false;
        PUSH(arena, block->conditions, (Condition){CONDITION_EXPRESSION, .expression = expression});
    }
    struct Demands *demands = ARENA_NEW(arena, struct Demands);
    require_alone(arena, block, demands);
    return PUSH(arena, *profiles, (Profile){"--require", .demands = demands});
}

bool load_requirements(Arena *arena, RequirementSources sources, Profiles *profiles, Error *error)
{
    Library library = {arena, error};
    *profiles = (Profiles){0};
    for (size_t i = 0; i < sources.files.count; i++) {
        bool is_repeat = names_contain((Names){sources.files.items, i, 0}, sources.files.items[i]);
        if (!is_repeat && !read_file(&library, sources.files.items[i]))
            return false;
    }
    if (!are_all_defined(&library, sources.profiles))
        return false;
    FOR_EACH (definition, library.definitions) {
        if (!is_chosen(sources.profiles, definition->name))
            continue;
        struct Demands *demands = ARENA_NEW(arena, struct Demands);
        library.profile_number++;
        if (!gather(&library, definition, demands))
            return false;
        PUSH(arena, *profiles,
             (Profile){definition->name, JSON_STRING(definition->contents, "label"),
                       file_label(definition->file->file.bytes.path), demands});
    }
    return !sources.expressions.count || add_expressions(arena, sources, profiles, error);
}
